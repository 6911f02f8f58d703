#include "compat/machine_gpus.hpp"

#include <map>

#include "compat/architectures.hpp"
#include "compat/jetson.hpp"

namespace cuready {

std::vector<NamedGpu> machine_gpus(const Inventory& inventory) {
  std::map<Arch, std::string> names;
  for (const Device& device : inventory.driver.devices) {
    names.emplace(device.arch, device.name);
  }
  if (const auto& board = inventory.system.jetson; board && names.empty()) {
    for (const JetsonSoc& soc : jetson_socs()) {
      if (soc.name == board->soc) {
        names.emplace(soc.arch, board->model.empty() ? "Jetson" : board->model);
      }
    }
  }
  if (names.empty()) {
    for (const PciGpu& gpu : inventory.pci_gpus) {
      if (const auto arch = arch_of_pci_device(gpu.device_id)) {
        names.emplace(*arch, find_architecture(*arch)->family + " GPU at " + gpu.address);
      }
    }
  }
  std::vector<NamedGpu> gpus;
  for (const auto& [arch, name] : names) {
    gpus.push_back({.name = name, .arch = arch});
  }
  return gpus;
}

}  // namespace cuready
