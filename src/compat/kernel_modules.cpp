#include "compat/kernel_modules.hpp"

#include "compat/machine_gpus.hpp"

namespace cuready {
namespace {

/// The open module leaves its work to a processor that GPUs have had since Turing.
bool needs_proprietary_module(Arch gpu) {
  return gpu.number < 75;
}

/// The proprietary module loads on a Blackwell GPU, makes its device files, and then shows no GPU.
bool behaves_as_proprietary(const Inventory& inventory) {
  const Driver& driver = inventory.driver;
  if (driver.module_is_open) {
    return !*driver.module_is_open;
  }
  return driver.module_version && !driver.nodes.empty() && !driver.mig_enabled &&
         driver.error_code == cuda_error::no_device &&
         !inventory.environment.contains("CUDA_VISIBLE_DEVICES");
}

}  // namespace

bool needs_open_module(Arch gpu) {
  return gpu.number >= 100;
}

std::optional<CauseValues> wrong_kernel_module(const Inventory& inventory) {
  if (inventory.system.platform != Platform::linux_pc) {
    return std::nullopt;
  }
  for (const NamedGpu& gpu : machine_gpus(inventory)) {
    if (needs_open_module(gpu.arch) && behaves_as_proprietary(inventory)) {
      return CauseValues{{"gpu", gpu.name}, {"flavour", "open"}};
    }
    if (needs_proprietary_module(gpu.arch) && inventory.driver.module_is_open.value_or(false)) {
      return CauseValues{
          {"gpu", gpu.name}, {"flavour", "proprietary"}, {"needs_proprietary", "yes"}};
    }
  }
  return std::nullopt;
}

}  // namespace cuready
