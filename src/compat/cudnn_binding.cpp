#include "compat/cudnn_binding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compat/architectures.hpp"
#include "compat/cudnn_rules.hpp"
#include "compat/machine_gpus.hpp"
#include "compat/releases.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

/// The newest that a branch of cudnn.torch was written for.
constexpr int last_torch7_cudnn = 7;

/// The CUDA releases for which some build of this major version exists, oldest first.
std::vector<Version> toolkits_of_cudnn(int major) {
  std::vector<Version> toolkits;
  for (const CudaRelease& release : cuda_releases()) {
    if (check_cudnn(Version{major}, release.version, {}).empty()) {
      toolkits.push_back(release.version);
    }
  }
  return toolkits;
}

bool has_machine_code(std::span<const Version> toolkits, Arch gpu) {
  return std::ranges::any_of(toolkits, [&](const Version& cuda) {
    return std::ranges::any_of(archs_of_release(cuda),
                               [&](Arch built) { return machine_code_runs_on(built, gpu); });
  });
}

void weigh_builds(int major, std::span<const NamedGpu> gpus, const std::optional<Version>& cuda,
                  BindingOutlook& outlook) {
  const std::vector<Version> toolkits = toolkits_of_cudnn(major);
  if (toolkits.empty()) {
    return;
  }
  outlook.evidence.push_back(fmt::format("the newest CUDA for which cuDNN {} was built is {}",
                                         major, toolkits.back().text()));
  const NamedGpu* too_new =
      find_first(gpus, [&](const NamedGpu& gpu) { return !has_machine_code(toolkits, gpu.arch); });
  if (too_new != nullptr) {
    outlook.values["gpu"] = too_new->name;
    outlook.values["beyond_reach"] = "yes";
    outlook.evidence.push_back(
        fmt::format("that does not compile for the {} ({})", too_new->name, too_new->arch.sm()));
  } else if (cuda && !check_cudnn(Version{major}, *cuda, gpus).empty()) {
    outlook.values["other_cuda"] = toolkits.back().text();
  }
  if (cuda) {
    outlook.values["cuda"] = cuda->release().text();
    outlook.values["fitting_cudnn"] = fitting_cudnn(*cuda, gpus);
  }
}

void look_for_library(int major, const Inventory& machine, BindingOutlook& outlook) {
  const std::string name = fmt::format("libcudnn.so.{}", major);
  const SharedLibrary* library = find_first(machine.libraries, [&](const SharedLibrary& each) {
    return path::file_name(each.path) == name;
  });
  if (library == nullptr) {
    outlook.evidence.push_back("this machine has no " + name);
    return;
  }
  outlook.evidence.push_back(fmt::format("this machine has {}, which the loader {}", library->path,
                                         library->on_loader_path ? "finds" : "does not find"));
  outlook.values["library"] = library->path;
  outlook.values["directory"] = path::parent(library->path);
  outlook.is_met = library->on_loader_path && !outlook.values.contains("beyond_reach");
}

}  // namespace

BindingOutlook binding_outlook(const CudnnBinding& binding, const Inventory* machine,
                               const std::optional<Version>& cuda) {
  BindingOutlook outlook{
      .values = {{"cudnn", std::to_string(binding.major)}, {"variable", binding.variable}}};
  const auto gpus = machine != nullptr ? machine_gpus(*machine) : std::vector<NamedGpu>();
  weigh_builds(binding.major, gpus, cuda, outlook);
  const auto runs_last_branch = [](const NamedGpu& gpu) {
    return has_machine_code(toolkits_of_cudnn(last_torch7_cudnn), gpu.arch);
  };
  if (binding.major < last_torch7_cudnn && std::ranges::all_of(gpus, runs_last_branch)) {
    outlook.values["last_branch_fits"] = "yes";
  }
  if (machine != nullptr) {
    look_for_library(binding.major, *machine, outlook);
  }
  return outlook;
}

}  // namespace cuready
