#pragma once

#include "compat/causes.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// How this machine installs things, as values for causes. Those that do not apply are absent.
///
///   install_driver    the command that installs the right driver for its GPUs
///   driver_repository what that command needs first
///   module_signer     what signs the kernel module, and module_key the key that it signs with
///   install_compiler  the command that installs g++
///   rebuild_initramfs the command that does so
///   last_driver       the last driver branch for its oldest GPU
///   jetson, wsl       "yes" on such a machine, as are windows and container
///   into_powershell   on Windows, the end of a `cuready env` whose output this shell takes
///   jetpack           a Jetson's JetPack, and jetpack_cuda the CUDA that comes with it
///   jetson_upgrades   "yes" if that JetPack takes a later CUDA without being flashed anew
CauseValues install_advice(const Inventory& inventory);

/// For findings that rules made without knowing the machine: on a Jetson, JetPack's fixes replace
/// those for a desktop.
std::vector<Finding> with_board_advice(std::vector<Finding> findings, const Inventory& inventory);

}  // namespace cuready
