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

void judge_toolkit_folders(Diagnosis& diagnosis, const Clues& clues) {
  if (const Toolkit* toolkit = likeliest_toolkit(clues)) {
    diagnosis.values["root"] = toolkit->root;
    diagnosis.values["include_directory"] = toolkit->include_directory;
    diagnosis.values["library_directory"] = toolkit->library_directory;
  }
}

void judge_undefined_symbol(Diagnosis& diagnosis, const Clues& clues) {
  diagnosis.values["symbol"] = diagnosis.value("name");
  judge_toolkit_folders(diagnosis, clues);
}

void judge_nvcc_on_disk(Diagnosis& diagnosis, const Clues& clues) {
  if (clues.machine == nullptr) {
    return;
  }
  const Inventory& inventory = clues.machine->inventory;
  const Toolkit* toolkit = likeliest_toolkit(clues);
  const bool is_from_cmake = !diagnosis.rule->alternatives.empty();
  judge_toolkit_folders(diagnosis, clues);
  if (inventory.toolkits.empty()) {
    diagnosis.settle(is_from_cmake ? "cmake-toolkit-not-found" : diagnosis.cause,
                     "this machine has no CUDA toolkit");
  } else if (toolkit != nullptr) {
    const bool is_on_path = toolkit_from(inventory, ToolkitOrigin::path) != nullptr;
    diagnosis.values["bin_directory"] = is_on_path ? "" : path::parent(toolkit->nvcc);
    diagnosis.settle(
        is_on_path ? diagnosis.cause : "nvcc-not-on-path",
        fmt::format("this machine has {}, {}", toolkit->nvcc,
                    is_on_path ? "which the build did not see (sudo and IDEs reset PATH)"
                               : "which is not on PATH"));
  }
}

void judge_architecture_list(Diagnosis& diagnosis, const Clues& clues) {
  if (clues.machine == nullptr) {
    return;
  }
  const Inventory& inventory = clues.machine->inventory;
  if (const std::vector<Arch> archs = device_archs(inventory); !archs.empty()) {
    diagnosis.values["digits"] = archs.front().digits();
  }
  if (inventory.toolkits.empty()) {
    return;
  }
  const Toolkit& toolkit = inventory.toolkits.front();
  const Compiler* compiler = default_compiler(inventory);
  const auto& limit = toolkit.limits.gcc_max;
  if (!toolkit.problem.empty()) {
    diagnosis.settle("cmake-cuda-compiler-broken", toolkit.nvcc + ": " + toolkit.problem);
  } else if (compiler != nullptr && compiler->id.family == CompilerFamily::gcc && limit &&
             compiler->id.version.exceeds(*limit)) {
    diagnosis.settle(
        "cmake-cuda-compiler-broken",
        fmt::format("this machine's {} is too new for {}", compiler->id.display(), toolkit.nvcc));
  }
}

void judge_pytorch_wheel(Diagnosis& diagnosis, const Clues& clues) {
  if (clues.machine == nullptr) {
    return;
  }
  judge_toolkit_folders(diagnosis, clues);
  const auto& python = clues.machine->inventory.python;
  if (python && python->torch) {
    const Torch& torch = *python->torch;
    diagnosis.values["searched"] = "yes";
    diagnosis.settle(torch.cuda ? "cuda-home-unset" : "pytorch-cpu-only-build",
                     fmt::format("this machine's PyTorch {} is built {}", torch.version,
                                 torch.cuda ? "for CUDA " + torch.cuda->text() : "without CUDA"));
  }
}

void decide_by_disk(Diagnosis& diagnosis, const LibraryName& wanted, const Machine& machine) {
  const std::string name = diagnosis.value("name");
  const auto is_wanted_file = [&](const std::string& file) {
    return path::file_name(file) == name;
  };
  std::vector<std::string> files = machine.libraries;
  for (const SharedLibrary& library : machine.inventory.libraries) {
    if (library.on_loader_path && is_wanted_file(library.path)) {
      diagnosis.evidence.push_back("the loader finds " + library.path +
                                   " here, so the program ran in another environment");
      return;
    }
    files.push_back(library.path);
  }
  diagnosis.values["searched"] = "yes";
  const std::string* other = find_first(files, [&](const std::string& file) {
    const LibraryName found = read_library_name(path::file_name(file));
    const bool both_cudnn =
        found.library.starts_with("cudnn") && wanted.library.starts_with("cudnn");
    return (both_cudnn || found.library == wanted.library) && !found.version.empty();
  });
  if (const std::string* file = find_first(files, is_wanted_file)) {
    diagnosis.values["directory"] = path::parent(*file);
    diagnosis.settle("cuda-library-not-on-loader-path", "this machine has " + *file);
  } else if (other != nullptr) {
    diagnosis.values["present"] = path::file_name(*other);
    diagnosis.settle("cuda-soname-other-version", "this machine has " + *other);
  } else {
    diagnosis.settle(
        wanted.library.starts_with("cudnn") ? "cudnn-not-installed" : "cuda-soname-other-version",
        "no version of it is in this machine's toolkits, Python or library folders");
  }
}

BindingOutlook outlook_for(const CudnnBinding& binding, const Clues& clues) {
  const Toolkit* toolkit = likeliest_toolkit(clues);
  return binding_outlook(binding, clues.machine != nullptr ? &clues.machine->inventory : nullptr,
                         toolkit != nullptr ? toolkit->version : clues.logged_toolkit());
}

void judge_torch7_binding(Diagnosis& diagnosis, const Clues& clues) {
  if (const auto major = parse_integer(diagnosis.value("cudnn"))) {
    BindingOutlook outlook = outlook_for({.major = *major, .variable = "CUDNN_PATH"}, clues);
    diagnosis.values.merge(outlook.values);
    append(diagnosis.evidence, std::move(outlook.evidence));
  }
}

/// Installing the cuDNN that a program asks for is no help if none fits the toolkit or the GPU.
void add_cudnn_limits(Diagnosis& diagnosis, const Clues& clues) {
  const auto wanted = Version::parse(diagnosis.value("cudnn"));
  if (!wanted) {
    return;
  }
  const BindingOutlook outlook = outlook_for({.major = wanted->part(0)}, clues);
  if (outlook.values.contains("beyond_reach") || outlook.values.contains("other_cuda")) {
    append(diagnosis.evidence, outlook.evidence);
  }
}

void judge_shared_library(Diagnosis& diagnosis, const Clues& clues) {
  std::string& name = diagnosis.values["name"];
  name.erase(name.find_last_not_of('.') + 1);
  const LibraryName wanted = read_library_name(name);
  const bool is_loadable_here = contains(name, ".so");
  diagnosis.values["cuda"] = wanted.cuda;
  if (parse_integer(wanted.cuda)) {
    diagnosis.values["cuda_major"] = wanted.cuda;
  }
  if (wanted.library.starts_with("cudnn") && !wanted.version.empty()) {
    diagnosis.values["cudnn"] = wanted.version;
    diagnosis.values["product"] = "cuDNN " + wanted.version;
  } else if (!wanted.cuda.empty()) {
    diagnosis.values["product"] = "CUDA " + wanted.cuda;
  }
  if (clues.machine != nullptr && is_loadable_here) {
    decide_by_disk(diagnosis, wanted, *clues.machine);
    add_cudnn_limits(diagnosis, clues);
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
