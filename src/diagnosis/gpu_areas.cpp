#include <fmt/format.h>

#include <algorithm>

#include "compat/causes.hpp"
#include "compat/machine_gpus.hpp"
#include "diagnosis/areas.hpp"
#include "diagnosis/driver_faults.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// Even while the real driver wins under the name libcuda.so.1, a program that opens libcuda.so
/// gets the stub.
std::vector<Finding> stubs_on_loader_path(const Inventory& inventory) {
  const SharedLibrary* stub = find_first(inventory.libraries, [](const SharedLibrary& library) {
    return library.on_loader_path && path::file_name(library.path).starts_with("libcuda.so") &&
           contains(library.real_path, "/stubs/");
  });
  if (stub == nullptr || inventory.driver.error_code == cuda_error::stub_library) {
    return {};
  }
  return as_warnings({make_finding("stub-libcuda-loaded", {{"library", stub->path}})});
}

/// What a working driver still will not do. These are notes, since it may never be asked to.
std::vector<Finding> driver_limits(const Inventory& inventory) {
  std::vector<Finding> findings;
  if (inventory.driver.devices.empty()) {
    return findings;
  }
  const System& system = inventory.system;
  if (has(inventory.tools, "docker") && !has(inventory.tools, "nvidia-container-cli") &&
      !system.in_container && system.platform != Platform::wsl) {
    findings.push_back(
        with_severity(make_finding("container-toolkit-missing", {},
                                   {"docker is on PATH, and nvidia-container-cli is not"}),
                      Severity::note));
  }
  if (has(inventory.tools, "ncu") && inventory.driver.counters_restricted) {
    findings.push_back(
        with_severity(make_finding("profiler-counter-permission", {},
                                   {"/proc/driver/nvidia/params has RmProfilingAdminOnly: 1"}),
                      Severity::note));
  }
  return findings;
}

}  // namespace

Area gpu_area(const Inventory& inventory) {
  Area area{.name = "GPU"};
  std::vector<std::string> devices;
  for (const Device& device : inventory.driver.devices) {
    devices.push_back(fmt::format("{}, {}, {}", device.name, device.arch.sm(),
                                  format_bytes(device.memory_bytes)));
  }
  for (const std::string& device : devices) {
    const auto count = std::ranges::count(devices, device);
    add_once(area.lines, count > 1 ? fmt::format("{} x {}", count, device) : device);
  }
  if (!area.lines.empty()) {
    return area;
  }
  for (const NamedGpu& gpu : machine_gpus(inventory)) {
    area.lines.push_back(fmt::format("{}, {}", gpu.name, gpu.arch.sm()));
  }
  if (area.lines.empty()) {
    for (const PciGpu& gpu : inventory.pci_gpus) {
      area.lines.push_back(fmt::format("NVIDIA device {:04x} at {}", gpu.device_id, gpu.address));
    }
  }
  return area.lines.empty() ? empty_area("GPU", has_nvidia_gpu(inventory) ? "unknown" : "none")
                            : area;
}

Area driver_area(const Inventory& inventory) {
  const Driver& driver = inventory.driver;
  std::vector<std::string> parts;
  if (const auto& board = inventory.system.jetson; board && board->l4t && driver.cuda) {
    // Its own number, where it has one, is that of the display driver.
    parts.push_back("L4T " + board->l4t->text());
  } else if (const auto& version = driver.version ? driver.version : driver.module_version) {
    parts.push_back(version->text());
  }
  if (driver.cuda) {
    parts.push_back("for CUDA up to " + driver.cuda->text());
  }
  if (driver.state != DriverState::working &&
      (driver.state != DriverState::absent || !parts.empty())) {
    parts.emplace_back("not working");
  }
  Area area = parts.empty() ? empty_area("Driver") : Area{"Driver", {join(parts, ", ")}};
  area.findings = driver_faults(inventory);
  append(area.findings, stubs_on_loader_path(inventory));
  append(area.findings, driver_limits(inventory));
  return area;
}

}  // namespace cuready
