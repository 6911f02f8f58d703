#pragma once

#include "compat/causes.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// How this machine installs things, as values for causes. Those that do not apply are absent.
///
///   install_driver    the command that installs the right driver for its GPUs
///   install_compiler  the command that installs g++
///   rebuild_initramfs the command that does so
///   last_driver       the last driver branch for its oldest GPU
///   jetson, wsl       "yes" on such a machine
CauseValues install_advice(const Inventory& inventory);

}  // namespace cuready
