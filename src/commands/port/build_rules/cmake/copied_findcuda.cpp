// A copy of FindCUDA.cmake that asks for libraries which the toolkit no longer has. It hands over
// to CMake's own and stays in place, because a project may install it for others to use.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/build_rules/rules.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

constexpr std::string_view own_module = "${CMAKE_ROOT}/Modules/FindCUDA.cmake";

/// Why the copy cannot work, or nothing.
std::string staleness(const SourceFile& module, const RuleContext& context) {
  if (context.target.cuda >= Version{10} && contains(module.bytes, "cublas_device") &&
      !contains(module.bytes, "\"9.2\"")) {
    return "asks for cublas_device, which went in CUDA 10";
  }
  if (context.target.cuda >= Version{9} && contains(module.bytes, "(nppi)") &&
      !contains(module.bytes, "nppial")) {
    return "asks for nppi, which was split up in CUDA 9";
  }
  const bool is_blamed =
      std::ranges::count(context.diagnostics, module.path, &Diagnostic::path) > 0;
  return is_blamed ? "fails with this toolkit" : "";
}

/// A command that the copy adds to CMake's and that the project calls, or nothing.
std::string own_command_in_use(const SourceFile& module, const RuleContext& context) {
  static const Regex definition(R"(^\s*(?:macro|function)\s*\(\s*(\w+))", Regex::Case::ignored);
  static const Regex standard(
      R"(cuda_(?:add_(?:executable|library|cublas_to_target|cufft_to_target)|build_clean_target)"
      R"(|compile(?:_ptx|_fatbin|_cubin)?|compute_\w+|include_\w+|link_separable\w+|wrap_srcs)"
      R"(|select_nvcc_arch_flags|get_sources_and_options|find_\w+)|find_cuda_helper_libs)");
  for (const Match& match : definition.search_all(module.bytes)) {
    std::string name = to_lower(match[1]);
    if (!standard.match(name) &&
        std::ranges::count(context.build.active(), name, &Statement::command) > 0) {
      return name;
    }
  }
  return {};
}

}  // namespace

Changes copied_findcuda(const RuleContext& context) {
  Changes changes;
  for (const auto& [path, module] : context.tree.files()) {
    if (path::file_name(path) != "FindCUDA.cmake" || contains(module.bytes, own_module)) {
      continue;
    }
    const std::string reason = staleness(module, context);
    if (reason.empty()) {
      continue;
    }
    Change change{
        .grade = Grade::manual, .path = path, .message = "this copy of FindCUDA " + reason};
    if (const std::string command = own_command_in_use(module, context); !command.empty()) {
      change.message += fmt::format("; move {} out of it, and use CMake's own module", command);
    } else {
      const std::size_t start = module.bytes.size() - without_bom(module.bytes).size();
      change.grade = Grade::review;
      change.message += "; CMake's own now stands in, assuming that the copy was not customised";
      change.edits = {
          {.path = path,
           .begin = start,
           .end = start,
           .text = fmt::format("# CMake's own module knows newer toolkits than this copy.\n"
                               "if(EXISTS \"{0}\")\n  include(\"{0}\")\n  return()\n"
                               "endif()\n\n",
                               own_module)}};
    }
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace cuready::port::build
