#include "probe/toolkits.hpp"

#include <algorithm>

#include "host/conventions.hpp"
#include "host/folders.hpp"
#include "probe/places.hpp"
#include "probe/toolkit_details.hpp"
#include "probe/windows/registry.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {

ToolkitProbe::ToolkitProbe(Survey& survey) : survey_(&survey) {
  search_variables();
  if (survey.facts().is_windows) {
    search_windows();
    return;
  }
  for_each_own_prefix(survey, [this](const std::string& prefix) {
    search(prefix, "bin/nvcc", ToolkitOrigin::cuready);
  });
  for (const char* pattern : {"usr/local/cuda*/bin/nvcc", "opt/cuda*/bin/nvcc",
                              "opt/cuda/*/bin/nvcc", "opt/nvidia/cuda*/bin/nvcc",
                              "opt/nvidia/hpc_sdk/Linux_*/*/cuda/*/bin/nvcc", "usr/bin/nvcc"}) {
    search("/", pattern, ToolkitOrigin::system);
  }
  search_conda();
}

void ToolkitProbe::add(const FileInfo& nvcc, ToolkitOrigin origin) {
  // A compiler cache's link must be called by its own name.
  const bool is_nvcc = path::file_name(nvcc.real_path).starts_with("nvcc");
  const std::string program = is_nvcc ? nvcc.real_path : nvcc.path;
  Toolkit* toolkit =
      find_first(found_, [&](const Toolkit& other) { return other.nvcc == program; });
  if (toolkit == nullptr) {
    toolkit = &found_.emplace_back(Toolkit{.nvcc = program});
    examine_toolkit(*survey_, *toolkit);
  }
  add_once(toolkit->origins, origin);
  if (nvcc.is_link && (origin == ToolkitOrigin::path || origin == ToolkitOrigin::cudacxx)) {
    toolkit->broken_link = nvcc.path;
  }
}

void ToolkitProbe::search(const std::string& directory, const std::string& pattern,
                          ToolkitOrigin origin) {
  if (path::is_absolute(directory)) {
    survey_->for_each({path::normalise(directory), program_file(survey_->facts(), pattern)},
                      [this, origin](const auto& nvcc) { add(nvcc, origin); });
  }
}

void ToolkitProbe::search_variables() {
  const Environment& environment = survey_->facts().environment;
  if (const std::string named = variable(environment, "CUDACXX"); !named.empty()) {
    // CMake lets options follow the program.
    const std::string program = named.substr(0, named.find(" -"));
    find_named_program(*survey_, program,
                       [this](const FileInfo& nvcc) { add(nvcc, ToolkitOrigin::cudacxx); });
    survey_->after_round([this, program] {
      if (found_.empty() || !has(found_.front().origins, ToolkitOrigin::cudacxx)) {
        found_.push_front({.nvcc = program,
                           .origins = {ToolkitOrigin::cudacxx},
                           .problem = "is named by CUDACXX, and is no program"});
      }
    });
  }
  for (const char* name : {"CUDA_HOME", "CUDA_PATH"}) {
    search(path_variable(survey_->facts(), name), "bin/nvcc", ToolkitOrigin::cuda_home);
  }
  for_each_program(*survey_, "nvcc", [this](const FileInfo& nvcc) {
    add(nvcc, std::exchange(seen_on_path_, true) ? ToolkitOrigin::system : ToolkitOrigin::path);
  });
}

void ToolkitProbe::search_windows() {
  const HostFacts& facts = survey_->facts();
  for (const auto& [name, value] : facts.environment) {
    if (name.starts_with("CUDA_PATH_V")) {
      search(path::from_windows(value), "bin/nvcc", ToolkitOrigin::system);
    }
  }
  for_each_registered_cuda(*survey_, [this](const Version& /*release*/, const std::string& root) {
    search(root, "bin/nvcc", ToolkitOrigin::system);
  });
  search(path_variable(facts, "PROGRAMFILES"), "NVIDIA GPU Computing Toolkit/CUDA/v*/bin/nvcc",
         ToolkitOrigin::system);
  for_each_own_prefix(*survey_, [this](const std::string& prefix) {
    search(prefix, "Library/bin/nvcc", ToolkitOrigin::cuready);
  });
  search(path_variable(facts, "CONDA_PREFIX"), "Library/bin/nvcc", ToolkitOrigin::conda);
}

void ToolkitProbe::search_conda() {
  const Environment& environment = survey_->facts().environment;
  const std::string home = variable(environment, "HOME");
  search(variable(environment, "CONDA_PREFIX"), "bin/nvcc", ToolkitOrigin::conda);
  search(variable(environment, "MAMBA_ROOT_PREFIX"), "envs/*/bin/nvcc", ToolkitOrigin::conda);
  for (const std::string& parent : {home, std::string("/opt")}) {
    for (const std::string base : {"*conda*", "*forge*", "*mamba*"}) {
      search(parent, base + "/bin/nvcc", ToolkitOrigin::conda);
      search(parent, base + "/envs/*/bin/nvcc", ToolkitOrigin::conda);
    }
  }
  survey_->if_readable(home + "/.conda/environments.txt", [this](const std::string& list) {
    // The list also names cuready's own prefixes, unfinished ones included.
    const std::string own = folders_of(survey_->facts()).data;
    for (const std::string_view prefix : split_lines(list)) {
      if (!path::is_within(prefix, own)) {
        search(std::string(prefix), "bin/nvcc", ToolkitOrigin::conda);
      }
    }
  });
}

std::vector<Toolkit> ToolkitProbe::toolkits() const {
  std::vector<Toolkit> toolkits;
  for (const Toolkit& toolkit : found_) {
    Toolkit* same = find_first(toolkits, [&](const Toolkit& other) {
      return other.problem.empty() && other.root == toolkit.root &&
             other.version == toolkit.version;
    });
    if (same == nullptr) {
      same = &toolkits.emplace_back(toolkit);
    }
    for (const ToolkitOrigin origin : toolkit.origins) {
      add_once(same->origins, origin);
    }
    std::ranges::sort(same->origins);
  }
  std::ranges::stable_sort(toolkits, {}, [](const Toolkit& toolkit) { return toolkit.origins[0]; });
  return toolkits;
}

}  // namespace cuready
