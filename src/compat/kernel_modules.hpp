#pragma once

#include <optional>

#include "compat/causes.hpp"
#include "model/inventory.hpp"

// NVIDIA's Linux driver has an open kernel module and a proprietary one.
namespace cuready {

/// Blackwell and later GPUs work only with the open module.
bool needs_open_module(Arch gpu);

/// Returns the values of the cause `wrong-kernel-module`, if that is why the driver shows no GPU.
std::optional<CauseValues> wrong_kernel_module(const Inventory& inventory);

}  // namespace cuready
