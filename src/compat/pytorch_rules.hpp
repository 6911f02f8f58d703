#pragma once

#include <optional>
#include <vector>

#include "compat/gpu_rules.hpp"
#include "compat/pytorch_builds.hpp"

// PyTorch against GPUs and drivers. No finding means that they fit.
namespace cuready {

/// The machine that a PyTorch must work on. What is not known is not judged.
struct TorchMachine {
  std::vector<NamedGpu> gpus;
  DriverFacts driver;
  WheelPlatform platform = WheelPlatform::linux_x86;
  std::optional<Version> glibc;
};

TorchMachine torch_machine(const Inventory& inventory);

/// Nothing comes back without a PyTorch, or for one that has no CUDA.
std::optional<Version> cuda_of_active_torch(const Inventory& inventory);

/// The build that pip gives for this name, if the table has it.
std::optional<TorchBuild> find_torch_build(const TorchName& name, WheelPlatform platform);

std::vector<Finding> check_torch_build(const TorchBuild& build, const TorchMachine& machine);
/// The architectures that an installed PyTorch lists outrank those of the table.
std::vector<Finding> check_installed_torch(const Torch& torch, const TorchMachine& machine);

/// Every build that works on the machine. The nearest release to `wanted` comes first, and within
/// a release the nearest CUDA.
std::vector<TorchBuild> working_torch_builds(const TorchName& wanted, const TorchMachine& machine);

/// Gives each error the install command of the nearest build that works, where there is one.
std::vector<Finding> with_nearest_torch(std::vector<Finding> findings, const TorchName& wanted,
                                        const TorchMachine& machine);

}  // namespace cuready
