#include "binaries/target.hpp"

#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::inspect {
namespace {

std::vector<NamedGpu> gpus_of(const Inventory& inventory) {
  std::vector<NamedGpu> gpus;
  for (const Device& device : inventory.driver.devices) {
    if (std::ranges::count(gpus, device.arch, &NamedGpu::arch) == 0) {
      gpus.push_back({.name = device.name, .arch = device.arch});
    }
  }
  return gpus;
}

}  // namespace

MachineFacts target_of(const NamedTarget& named, const Inventory& inventory,
                       bool file_is_for_windows) {
  const System& system = inventory.system;
  const Platform file_platform = file_is_for_windows ? Platform::windows : Platform::linux_pc;
  MachineFacts target{.driver = {.platform = file_platform}};
  if (named.gpu) {
    target.gpus = {{.name = named.gpu->name, .arch = named.gpu->arch.plain()}};
    if (contains(named.gpu->name, "Jetson")) {
      target.cpu = "aarch64";
      target.driver.platform = Platform::jetson;
    }
  } else {
    target.gpus = gpus_of(inventory);
    target.driver = {.version = inventory.driver.version,
                     .cuda = inventory.driver.cuda,
                     .platform = system.platform};
    target.is_this_machine = file_is_for_windows == (system.platform == Platform::windows);
  }
  if (target.is_this_machine) {
    target.cpu = system.cpu;
    target.glibc = system.glibc;
  }
  if (named.driver) {
    const bool is_cuda_version = named.driver->part(0) < 100;
    target.driver = {.version = is_cuda_version ? std::nullopt : named.driver,
                     .cuda = is_cuda_version ? named.driver : std::nullopt,
                     .platform = file_is_for_windows ? file_platform : target.driver.platform};
  }
  return target;
}

}  // namespace cuready::inspect
