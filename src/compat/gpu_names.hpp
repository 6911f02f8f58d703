#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/arch.hpp"
#include "util/result.hpp"

namespace cuready {

struct NamedGpu {
  /// As NVIDIA writes it, or "sm_75" if only that was given.
  std::string name;
  Arch arch;
};

/// Reads a GPU as people type it: "2080ti", "NVIDIA GeForce RTX 2080 Ti", "jetson nano", "7.5",
/// "sm_75". An unknown or ambiguous name is a `usage` error that says what to type instead.
Result<NamedGpu> find_gpu(std::string_view text);

/// The architecture of the chip with this PCI device id, for a GPU that has no working driver.
std::optional<Arch> arch_of_pci_device(int device_id);

}  // namespace cuready
