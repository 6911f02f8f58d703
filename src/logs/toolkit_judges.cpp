#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/cudnn_binding.hpp"
#include "compat/library_names.hpp"
#include "logs/judges.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::explain {
namespace {

/// The toolkit that the log names if the machine has it, else the machine's first that works.
const Toolkit* likeliest_toolkit(const Clues& clues) {
  if (clues.machine == nullptr) {
    return nullptr;
  }
  const auto logged = clues.logged_toolkit();
  return find_first(clues.machine->inventory.toolkits, [&](const Toolkit& toolkit) {
    return toolkit.problem.empty() && (!logged || toolkit.version.is_within(*logged));
  });
}

void judge_toolkit_folders(Suspect& suspect, const Clues& clues) {
  if (const Toolkit* toolkit = likeliest_toolkit(clues)) {
    suspect.values["root"] = toolkit->root;
    suspect.values["include_directory"] = toolkit->include_directory;
    suspect.values["library_directory"] = toolkit->library_directory;
  }
}

void judge_undefined_symbol(Suspect& suspect, const Clues& clues) {
  suspect.values["symbol"] = suspect.value("name");
  judge_toolkit_folders(suspect, clues);
}

void judge_nvcc_on_disk(Suspect& suspect, const Clues& clues) {
  if (clues.machine == nullptr) {
    return;
  }
  const Inventory& inventory = clues.machine->inventory;
  const Toolkit* toolkit = likeliest_toolkit(clues);
  const bool is_from_cmake = !suspect.rule->alternatives.empty();
  judge_toolkit_folders(suspect, clues);
  if (inventory.toolkits.empty()) {
    suspect.settle(is_from_cmake ? "cmake-toolkit-not-found" : suspect.cause,
                   "this machine has no CUDA toolkit");
  } else if (toolkit != nullptr) {
    const bool is_on_path = toolkit_from(inventory, ToolkitOrigin::path) != nullptr;
    suspect.values["bin_directory"] = is_on_path ? "" : path::parent(toolkit->nvcc);
    suspect.settle(is_on_path ? suspect.cause : "nvcc-not-on-path",
                   fmt::format("this machine has {}, {}", toolkit->nvcc,
                               is_on_path ? "which the build did not see (sudo and IDEs reset PATH)"
                                          : "which is not on PATH"));
  }
}

void judge_architecture_list(Suspect& suspect, const Clues& clues) {
  if (clues.machine == nullptr) {
    return;
  }
  const Inventory& inventory = clues.machine->inventory;
  if (const std::vector<Arch> archs = device_archs(inventory); !archs.empty()) {
    suspect.values["digits"] = archs.front().digits();
  }
  if (inventory.toolkits.empty()) {
    return;
  }
  const Toolkit& toolkit = inventory.toolkits.front();
  const Compiler* compiler = default_compiler(inventory);
  const auto& limit = toolkit.limits.gcc_max;
  if (!toolkit.problem.empty()) {
    suspect.settle("cmake-cuda-compiler-broken", toolkit.nvcc + ": " + toolkit.problem);
  } else if (compiler != nullptr && compiler->id.family == CompilerFamily::gcc && limit &&
             compiler->id.version.exceeds(*limit)) {
    suspect.settle("cmake-cuda-compiler-broken", fmt::format("this machine's {} is too new for {}",
                                                             compiler->id.display(), toolkit.nvcc));
  }
}

void judge_pytorch_wheel(Suspect& suspect, const Clues& clues) {
  if (clues.machine == nullptr) {
    return;
  }
  judge_toolkit_folders(suspect, clues);
  const auto& python = clues.machine->inventory.python;
  if (python && python->torch) {
    const Torch& torch = *python->torch;
    suspect.values["searched"] = "yes";
    suspect.settle(torch.cuda ? "cuda-home-unset" : "pytorch-cpu-only-build",
                   fmt::format("this machine's PyTorch {} is built {}", torch.version,
                               torch.cuda ? "for CUDA " + torch.cuda->text() : "without CUDA"));
  }
}

void decide_by_disk(Suspect& suspect, const LibraryName& wanted, const Machine& machine) {
  const std::string name = suspect.value("name");
  const auto is_wanted_file = [&](const std::string& file) {
    return path::file_name(file) == name;
  };
  std::vector<std::string> files = machine.libraries;
  for (const SharedLibrary& library : machine.inventory.libraries) {
    if (library.on_loader_path && is_wanted_file(library.path)) {
      suspect.evidence.push_back("the loader finds " + library.path +
                                 " here, so the program ran in another environment");
      return;
    }
    files.push_back(library.path);
  }
  suspect.values["searched"] = "yes";
  const std::string* other = find_first(files, [&](const std::string& file) {
    const LibraryName found = read_library_name(path::file_name(file));
    const bool both_cudnn =
        found.library.starts_with("cudnn") && wanted.library.starts_with("cudnn");
    return (both_cudnn || found.library == wanted.library) && !found.version.empty();
  });
  if (const std::string* file = find_first(files, is_wanted_file)) {
    suspect.values["directory"] = path::parent(*file);
    suspect.settle("cuda-library-not-on-loader-path", "this machine has " + *file);
  } else if (other != nullptr) {
    suspect.values["present"] = path::file_name(*other);
    suspect.settle("cuda-soname-other-version", "this machine has " + *other);
  } else {
    suspect.settle(
        wanted.library.starts_with("cudnn") ? "cudnn-not-installed" : "cuda-soname-other-version",
        "no version of it is in this machine's toolkits, Python or library folders");
  }
}

BindingOutlook outlook_for(const CudnnBinding& binding, const Clues& clues) {
  const Toolkit* toolkit = likeliest_toolkit(clues);
  return binding_outlook(binding, clues.machine != nullptr ? &clues.machine->inventory : nullptr,
                         toolkit != nullptr ? toolkit->version : clues.logged_toolkit());
}

void judge_torch7_binding(Suspect& suspect, const Clues& clues) {
  if (const auto major = parse_integer(suspect.value("cudnn"))) {
    BindingOutlook outlook = outlook_for({.major = *major, .variable = "CUDNN_PATH"}, clues);
    suspect.values.merge(outlook.values);
    append(suspect.evidence, std::move(outlook.evidence));
  }
}

/// Installing the cuDNN that a program asks for is no help if none fits the toolkit or the GPU.
void add_cudnn_limits(Suspect& suspect, const Clues& clues) {
  const auto wanted = Version::parse(suspect.value("cudnn"));
  if (!wanted) {
    return;
  }
  const BindingOutlook outlook = outlook_for({.major = wanted->part(0)}, clues);
  if (outlook.values.contains("beyond_reach") || outlook.values.contains("other_cuda")) {
    append(suspect.evidence, outlook.evidence);
  }
}

void judge_shared_library(Suspect& suspect, const Clues& clues) {
  std::string& name = suspect.values["name"];
  name.erase(name.find_last_not_of('.') + 1);
  const LibraryName wanted = read_library_name(name);
  const bool is_loadable_here = contains(name, ".so");
  suspect.values["cuda"] = wanted.cuda;
  if (parse_integer(wanted.cuda)) {
    suspect.values["cuda_major"] = wanted.cuda;
  }
  if (wanted.library.starts_with("cudnn") && !wanted.version.empty()) {
    suspect.values["cudnn"] = wanted.version;
    suspect.values["product"] = "cuDNN " + wanted.version;
  } else if (!wanted.cuda.empty()) {
    suspect.values["product"] = "CUDA " + wanted.cuda;
  }
  if (clues.machine != nullptr && is_loadable_here) {
    decide_by_disk(suspect, wanted, *clues.machine);
    add_cudnn_limits(suspect, clues);
  }
}

}  // namespace

std::span<const Judge> toolkit_judges() {
  static constexpr auto judges = std::to_array<Judge>({
      {"toolkit-folders", judge_toolkit_folders, true},
      {"undefined-symbol", judge_undefined_symbol, true},
      {"nvcc-on-disk", judge_nvcc_on_disk, true},
      {"architecture-list", judge_architecture_list, true},
      {"pytorch-wheel", judge_pytorch_wheel, true},
      {"torch7-binding", judge_torch7_binding, true},
      {"shared-library", judge_shared_library, true},
  });
  return judges;
}

}  // namespace cuready::explain
