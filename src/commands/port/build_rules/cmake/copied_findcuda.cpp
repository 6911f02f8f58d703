// A copy of FindCUDA.cmake that asks for libraries which the toolkit no longer has. It hands over
// to CMake's own and stays in place, because a project may install it for others to use.

#include <fmt/format.h>

#include <algorithm>
#include <map>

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

/// The definitions of the commands that the copy adds to CMake's, if the project calls them or
/// another such command does. Each has a line end after it.
std::string own_commands_in_use(const SourceFile& module, const RuleContext& context) {
  static const Regex standard(
      R"(cuda_(?:add_(?:executable|library|cublas_to_target|cufft_to_target)|build_clean_target)"
      R"(|compile(?:_ptx|_fatbin|_cubin)?|compute_\w+|include_\w+|link_separable\w+|wrap_srcs)"
      R"(|select_nvcc_arch_flags|get_sources_and_options|find_\w+)|find_cuda_helper_libs)");
  const BuildFile file(module, SourceKind::cmake);
  std::map<std::string, std::span<const BuildStatement>> own;
  const BuildStatement* head = nullptr;
  int depth = 0;
  for (const BuildStatement& statement : file.statements()) {
    if (statement.command == "macro" || statement.command == "function") {
      head = depth == 0 && !statement.words.empty() ? &statement : head;
      ++depth;
    } else if (statement.command == "endmacro" || statement.command == "endfunction") {
      if (depth == 1 && head != nullptr) {
        own[to_lower(head->words[0].text)] = {head, std::next(&statement)};
      }
      depth = std::max(depth - 1, 0);
    }
  }
  std::erase_if(own, [](const auto& entry) { return standard.match(entry.first).has_value(); });
  std::string definitions;
  std::vector<const BuildStatement*> calls = context.build.active();
  for (std::size_t next = 0; next < calls.size(); ++next) {
    if (const auto used = own.extract(calls[next]->command)) {
      definitions += file.between(used.mapped().front().text, used.mapped().back().text);
      definitions += '\n';
      for (const BuildStatement& inner : used.mapped()) {
        calls.push_back(&inner);
      }
    }
  }
  return replace_all(definitions, "\r\n", "\n");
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
    const std::size_t start = module.bytes.size() - without_bom(module.bytes).size();
    const std::string commands = own_commands_in_use(module, context);
    const std::string handover = fmt::format(
        "# CMake's own module knows newer toolkits than this copy.\n"
        "if(EXISTS \"{0}\")\n  include(\"{0}\")\n{1}  return()\nendif()\n\n",
        own_module,
        commands.empty() ? ""
                         : "  # The project also calls these, which CMake's lacks.\n" + commands);
    changes.push_back({.grade = Grade::review,
                       .path = path,
                       .message = fmt::format(
                           "this copy of FindCUDA {}; CMake's own now stands in, assuming "
                           "that the copy was not customised{}",
                           reason, commands.empty() ? "" : " but for the commands that it adds"),
                       .edits = {{.path = path, .begin = start, .end = start, .text = handover}}});
  }
  return changes;
}

}  // namespace cuready::port::build
