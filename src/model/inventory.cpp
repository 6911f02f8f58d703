#include "model/inventory.hpp"

#include <algorithm>

#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready {

bool has_nvidia_gpu(const Inventory& inventory) {
  const Driver& driver = inventory.driver;
  // Windows puts libcuda into WSL only for an NVIDIA GPU, and WSL's PCI bus does not show it.
  const bool lent_by_windows = inventory.system.platform == Platform::wsl &&
                               std::ranges::any_of(inventory.libraries, [](const auto& library) {
                                 return library.path.starts_with("/usr/lib/wsl/lib/libcuda.so");
                               });
  // A real driver that fails for any reason but "no device" has a GPU behind it.
  const bool driver_is_stuck =
      driver.state == DriverState::hung || driver.state == DriverState::crashed ||
      (driver.state == DriverState::failed && driver.error_code != cuda_error::no_device &&
       driver.error_code != cuda_error::stub_library);
  return !inventory.pci_gpus.empty() || !driver.devices.empty() || driver.module_version ||
         driver_is_stuck || inventory.system.jetson || lent_by_windows;
}

std::vector<Arch> device_archs(const Inventory& inventory) {
  std::vector<Arch> archs;
  for (const Device& device : inventory.driver.devices) {
    add_once(archs, device.arch);
  }
  std::ranges::sort(archs);
  return archs;
}

const SharedLibrary* loaded_library(const Inventory& inventory, std::string_view name) {
  return find_first(inventory.libraries, [name](const SharedLibrary& library) {
    return library.on_loader_path && path::file_name(library.path) == name;
  });
}

std::optional<Version> version_of(const SharedLibrary& library) {
  return Version::find_in(path::file_name(library.real_path));
}

const Toolkit* toolkit_from(const Inventory& inventory, ToolkitOrigin origin) {
  return find_first(inventory.toolkits,
                    [origin](const Toolkit& toolkit) { return has(toolkit.origins, origin); });
}

const Compiler* default_compiler(const Inventory& inventory) {
  return find_first(inventory.compilers,
                    [](const Compiler& compiler) { return compiler.is_default; });
}

}  // namespace cuready
