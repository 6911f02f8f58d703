#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/gpu_rules.hpp"
#include "model/inventory.hpp"

namespace cuready::inspect {

/// What the user asks about in place of this machine's own.
struct NamedTarget {
  std::optional<NamedGpu> gpu;
  /// A release such as 535.54, or the CUDA version that nvidia-smi shows.
  std::optional<Version> driver;
};

/// The machine that a file is judged against. What is not known is left empty, and not judged.
struct MachineFacts {
  std::vector<NamedGpu> gpus;
  DriverFacts driver;
  std::string cpu;
  std::optional<Version> glibc;
  /// Whether the libraries on this machine's disk are the ones that would load.
  bool is_this_machine = false;
};

/// Naming a GPU means another machine, of which nothing else is known. Naming only a driver means
/// this machine with that driver.
MachineFacts target_of(const NamedTarget& named, const Inventory& inventory,
                       bool file_is_for_windows);

}  // namespace cuready::inspect
