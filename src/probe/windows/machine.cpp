#include "probe/windows/machine.hpp"

#include "host/conventions.hpp"
#include "probe/cmake.hpp"
#include "probe/cudnn.hpp"
#include "probe/driver.hpp"
#include "probe/libraries.hpp"
#include "probe/python.hpp"
#include "probe/system.hpp"
#include "probe/toolkits.hpp"
#include "probe/windows/instances.hpp"
#include "probe/windows/registry.hpp"
#include "probe/windows/visual_studio.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

void start_windows_gpu_probes(Survey& survey, Inventory& inventory) {
  probe_windows_release(survey, inventory.system);
  probe_environment(survey, inventory);
  probe_display_adapters(survey, inventory);
  probe_loader_path(survey, inventory.libraries);
  survey.ask(AskDriver{},
             [&inventory](const Outcome& answer) { read_driver_answer(answer, inventory.driver); });
}

/// nvcuda.dll is installed with the kernel driver, whose release serves where NVML told none.
void settle_windows_driver(Driver& driver) {
  driver.library = path::from_windows(driver.library);
  if (!driver.version && driver.state != DriverState::absent) {
    driver.version = driver.module_version;
  }
}

/// CUDA 13 moved its DLLs to bin/x64, and cuDNN's installer has a folder for each CUDA.
void search_dll_directories(Survey& survey, Inventory& inventory) {
  for (const Toolkit& toolkit : inventory.toolkits) {
    probe_library_directory(survey, toolkit.root + "/bin", inventory.libraries);
    probe_library_directory(survey, toolkit.root + "/bin/x64", inventory.libraries);
  }
  const std::string cudnn = path_variable(survey.facts(), "PROGRAMFILES") + "/NVIDIA/CUDNN";
  for (const char* pattern : {"v*/bin", "v*/bin/*.*", "v*/bin/*/x64"}) {
    survey.for_each({cudnn, pattern}, [&survey, &inventory](const FileInfo& found) {
      if (found.kind == FileKind::directory) {
        probe_library_directory(survey, found.path, inventory.libraries);
      }
    });
  }
}

}  // namespace

Inventory probe_windows_gpus(const HostReader& host) {
  Inventory inventory;
  Survey survey(host);
  start_windows_gpu_probes(survey, inventory);
  survey.finish();
  settle_windows_driver(inventory.driver);
  return inventory;
}

Inventory probe_windows_machine(const HostReader& host) {
  Inventory inventory;
  WindowsSetup& windows = inventory.windows.emplace();
  Survey survey(host);
  start_windows_gpu_probes(survey, inventory);
  ToolkitProbe toolkits(survey);
  find_instances(survey, windows);
  probe_windows_sdks(survey, windows.sdks);
  for_each_registered_cuda(survey, [&windows](const Version& release, const std::string& /*root*/) {
    windows.registered_cuda.push_back(release);
  });
  probe_cmake(survey, inventory.cmakes);
  probe_python(survey, inventory.python);
  survey.finish();
  settle_windows_driver(inventory.driver);
  inventory.toolkits = toolkits.toolkits();

  examine_visual_studios(survey, inventory);
  probe_cudnn(survey, inventory);
  search_dll_directories(survey, inventory);
  survey.finish();

  probe_default_msvc(survey, inventory);
  survey.finish();
  return inventory;
}

}  // namespace cuready
