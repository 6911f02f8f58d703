#include "probe/system.hpp"

#include <array>

#include "host/conventions.hpp"
#include "probe/jetson.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

void read_os_release(std::string_view text, System& system) {
  static const Regex assignment(R"re(^(\w+)=["']?(.*?)["']?\s*$)re");
  for (const Match& line : assignment.search_all(text)) {
    if (line[1] == "PRETTY_NAME") {
      system.name = line[2];
    } else if (line[1] == "VERSION_ID") {
      system.release = line[2];
    } else if (line[1] == "ID") {
      system.families.emplace(system.families.begin(), line[2]);
    } else if (line[1] == "ID_LIKE") {
      for (const std::string_view family : split_words(line[2])) {
        system.families.emplace_back(family);
      }
    }
  }
}

}  // namespace

void probe_system(Survey& survey, System& system) {
  const HostFacts& facts = survey.facts();
  system.cpu = facts.cpu;
  system.kernel = facts.kernel;
  if (contains(to_lower(facts.kernel), "microsoft")) {
    system.platform = Platform::wsl;
  }
  system.in_container = facts.environment.contains("container") ||
                        facts.environment.contains("KUBERNETES_SERVICE_HOST");

  survey.if_readable("/etc/os-release",
                     [&system](const std::string& text) { read_os_release(text, system); });
  survey.ask(Command{.words = {"getconf", "GNU_LIBC_VERSION"}},
             [&system](const Outcome& answer) { system.glibc = Version::find_in(answer.out); });
  for (const char* sign : {".dockerenv", "run/.containerenv", ".singularity.d"}) {
    survey.for_each({"/", sign}, [&system](const FileInfo&) { system.in_container = true; });
  }
  // Four bytes of attributes, then the value.
  survey.if_readable(
      "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c",
      [&system](const std::string& bytes) { system.secure_boot = bytes.ends_with('\1'); });
  probe_jetson(survey, system);
}

void probe_environment(Survey& survey, Inventory& inventory) {
  constexpr std::array names = {"PATH",
                                "LD_LIBRARY_PATH",
                                "CUDA_HOME",
                                "CUDA_PATH",
                                "CUDACXX",
                                "CUDAHOSTCXX",
                                "CUDAARCHS",
                                "NVCC_CCBIN",
                                "NVCC_PREPEND_FLAGS",
                                "NVCC_APPEND_FLAGS",
                                "TORCH_CUDA_ARCH_LIST",
                                "CUDA_VISIBLE_DEVICES",
                                "NVIDIA_VISIBLE_DEVICES",
                                "NVIDIA_DRIVER_CAPABILITIES",
                                "SLURM_JOB_ID",
                                "SLURM_JOB_GPUS",
                                "SLURM_STEP_GPUS",
                                "CONDA_PREFIX",
                                "VIRTUAL_ENV",
                                "VSCMD_ARG_TGT_ARCH"};
  const HostFacts& facts = survey.facts();
  std::vector<std::string> single_paths = {"CUDA_HOME", "CUDA_PATH", "CUDAHOSTCXX", "NVCC_CCBIN"};
  for (const auto& [name, value] : facts.environment) {
    const bool names_a_release = name.starts_with("CUDA_PATH_V");
    if (names_a_release || has(names, name)) {
      inventory.environment.emplace(name, value);
    }
    if (names_a_release) {
      single_paths.push_back(name);
    }
  }
  const auto expect = [&](const std::string& name, const std::string& path) {
    survey.ask(StatFile{path}, [&inventory, name, path](const StatFile::Answer& file) {
      if (!file && file.error().kind == ErrorKind::absent) {
        inventory.stale_paths.push_back({.variable = name, .path = path});
      }
    });
  };
  for (const std::string& name : single_paths) {
    if (const std::string value = path_variable(facts, name); path::is_absolute(value)) {
      expect(name, value);
    }
  }
  for (const char* name : {"PATH", "LD_LIBRARY_PATH"}) {
    for (const std::string& entry : path_list_variable(facts, name)) {
      if (contains(facts.is_windows ? to_lower(entry) : entry, "/cuda")) {
        expect(name, entry);
      }
    }
  }
}

}  // namespace cuready
