#include "probe/machine.hpp"

#include "probe/apt.hpp"
#include "probe/cmake.hpp"
#include "probe/compilers.hpp"
#include "probe/cudnn.hpp"
#include "probe/driver.hpp"
#include "probe/libraries.hpp"
#include "probe/places.hpp"
#include "probe/python.hpp"
#include "probe/system.hpp"
#include "probe/toolkits.hpp"
#include "probe/windows/machine.hpp"

namespace cuready {
namespace {

void start_gpu_probes(Survey& survey, Inventory& inventory) {
  probe_system(survey, inventory.system);
  probe_environment(survey, inventory);
  probe_driver(survey, inventory);
  probe_loader_path(survey, inventory.libraries);
}

/// Where drivers that come from elsewhere are put, whether or not the loader is told.
void search_driver_directories(Survey& survey, Inventory& inventory) {
  for (const char* directory : {"/usr/lib/wsl/lib", "/usr/local/nvidia/lib64"}) {
    probe_library_directory(survey, directory, inventory.libraries);
  }
}

}  // namespace

Inventory probe_gpus(const HostReader& host) {
  if (host.facts().is_windows) {
    return probe_windows_gpus(host);
  }
  Inventory inventory;
  Survey survey(host);
  start_gpu_probes(survey, inventory);
  survey.finish();
  search_driver_directories(survey, inventory);
  survey.finish();
  return inventory;
}

Inventory probe_machine(const HostReader& host) {
  if (host.facts().is_windows) {
    return probe_windows_machine(host);
  }
  Inventory inventory;
  Survey survey(host);
  start_gpu_probes(survey, inventory);
  ToolkitProbe toolkits(survey);
  CompilerProbe compilers(survey);
  probe_cmake(survey, inventory.cmakes);
  probe_apt_keys(survey, inventory.keyless_apt_sources);
  probe_python(survey, inventory.python);
  for (const char* tool : {"docker", "nvidia-container-cli", "ncu"}) {
    find_named_program(survey, tool,
                       [&, tool](const FileInfo&) { inventory.tools.emplace_back(tool); });
  }
  survey.finish();
  inventory.toolkits = toolkits.toolkits();
  inventory.compilers = compilers.compilers();

  probe_cudnn(survey, inventory);
  search_driver_directories(survey, inventory);
  for (const Toolkit& toolkit : inventory.toolkits) {
    probe_library_directory(survey, toolkit.library_directory, inventory.libraries);
  }
  for (const std::string& directory : inventory.python.value_or(Python()).library_directories) {
    probe_library_directory(survey, directory, inventory.libraries);
  }
  survey.finish();
  return inventory;
}

}  // namespace cuready
