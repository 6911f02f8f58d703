// A Makefile that reruns Automake or Autoconf, of a version that is absent, because one of their
// inputs is newer than its output. An edit by the port does that, and so may a checkout.

#include <fmt/format.h>

#include "commands/port/build_rules/rules.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"

namespace cuready::port::build {
namespace {

std::string_view absent_autotool(std::span<const Diagnostic> diagnostics) {
  static const Regex autotool(R"((?:aclocal|automake|autoconf|autoheader)[-\d.]*)");
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.kind == kinds::missing_command && autotool.match(diagnostic.name)) {
      return diagnostic.name;
    }
  }
  return {};
}

/// All four go: an Autoconf that is present would write this `configure` anew.
std::vector<Edit> stop_regeneration(const BuildFile& configure) {
  static const Regex tool(
      R"(^(ACLOCAL|AUTOMAKE|AUTOCONF|AUTOHEADER)=\$\{\1-("\$\{am_missing_run\}[^"]*")\})");
  std::vector<Edit> edits;
  for (const Match& match : tool.search_all(configure.bytes())) {
    edits.push_back(replace(configure, match[2], "true"));
  }
  return edits;
}

}  // namespace

Changes absent_autotools(const RuleContext& context) {
  const std::string_view tool = absent_autotool(context.diagnostics);
  Changes changes;
  for (const BuildFile& file : context.build.files()) {
    if (tool.empty() || path::file_name(file.path()) != "configure") {
      continue;
    }
    if (std::vector<Edit> edits = stop_regeneration(file); !edits.empty()) {
      const std::string_view first = file.bytes().substr(edits.front().begin);
      changes.push_back(change_at(
          file, first, Grade::review,
          fmt::format("Make would rerun {}, which is absent; once configure has run again it uses "
                      "the generated files as they are, assuming that they match their sources",
                      tool),
          std::move(edits)));
    }
  }
  return changes;
}

}  // namespace cuready::port::build
