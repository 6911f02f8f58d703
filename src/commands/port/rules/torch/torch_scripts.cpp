// The scripts that build and load a PyTorch extension.

#include <fmt/format.h>

#include "commands/port/rules/torch/python_rules.hpp"
#include "commands/port/rules/torch/python_text.hpp"
#include "project/python/source_text.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {

// A login node and `docker build` have no GPU, and name the architectures instead.
//
//   if torch.cuda.is_available():
//   if (torch.cuda.is_available() or "TORCH_CUDA_ARCH_LIST" in os.environ):
Changes torch_no_gpu(const RuleContext& context) {
  static const Regex test(R"(^.*?(\btorch\.cuda\.is_available\(\)).*)");
  Changes changes;
  for (const PythonText& file : python_texts_with(context, "CUDAExtension")) {
    if (!contains(file.code, "ext_modules") || contains(file.bytes, "FORCE_CUDA")) {
      continue;
    }
    for (const Match& line : test.search_all(file.code)) {
      if (!contains(file.as_written(line[0]), "TORCH_CUDA_ARCH_LIST")) {
        changes.push_back(file.change(
            line[1], fmt::format("({} or \"TORCH_CUDA_ARCH_LIST\" in os.environ)", line[1]),
            "the kernels are also built without a GPU, if TORCH_CUDA_ARCH_LIST is set", "os"));
      }
    }
  }
  return changes;
}

// load() no longer leaves its module in sys.modules, so importing it afterwards fails.
//
//   load(name=name, sources=sources)
//   sys.modules[name] = load(name=name, sources=sources)
Changes torch_load(const RuleContext& context) {
  static const Regex statement(
      R"((?:\A|[^\s,(\[=\\])\s*?\n[ \t]*()(?:[\w.]*cpp_extension\.)?load\()"
      R"(\s*(?:name\s*=\s*)?(\w+|"[^"]*"|'[^']*')\s*,)");
  Changes changes;
  for (const PythonText& file : python_texts_with(context, "cpp_extension")) {
    if (!project::compiles_at_run_time(file.bytes) || contains(file.code, "is_python_module")) {
      continue;
    }
    for (const Match& call : statement.search_all(file.code)) {
      const std::string_view name = file.as_written(call[2]);
      const std::string_view bare =
          name.find_first_of("'\"") == 0 ? name.substr(1, name.size() - 2) : "";
      const std::string_view rest = std::string_view(file.code).substr(call.position);
      if (contains(rest, "import_module(") ||
          (!bare.empty() && contains(rest, "import " + std::string(bare)))) {
        changes.push_back(file.change(call[1], fmt::format("sys.modules[{}] = ", name),
                                      "load() no longer makes its module importable by name",
                                      "sys"));
      }
    }
  }
  return changes;
}

Changes torch_ffi(const RuleContext& context) {
  static const Regex use(R"(torch\.utils\.ffi\b.*\bcreate_extension)");
  Changes changes;
  for (const auto& [path, file] : context.tree.files()) {
    if (!path.ends_with(".py") || !contains(file.bytes, "utils.ffi")) {
      continue;
    }
    const std::string code = project::python_code_alone(file.bytes);
    if (const auto match = use.search(code)) {
      changes.push_back(
          {.grade = Grade::manual,
           .path = path,
           .offset = match->position,
           .message = "PyTorch 1.0 removed torch.utils.ffi; rewrite the C bindings with at::Tensor "
                      "and PYBIND11_MODULE, and build them as a CUDAExtension"});
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
