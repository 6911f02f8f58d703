// An architecture that nvcc still refuses after the rules that read its options have run.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "commands/port/build_rules/architectures/composed_ptx.hpp"
#include "commands/port/build_rules/architectures/coverage.hpp"
#include "commands/port/build_rules/rules.hpp"
#include "project/archs/options.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

/// The digits of each that nvcc complained of. They are empty for a bare `sm_`.
std::set<std::string_view> refused_digits(std::span<const Diagnostic> diagnostics) {
  std::set<std::string_view> digits;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.kind == kinds::refused_architecture) {
      digits.insert(std::string_view(diagnostic.name).substr(diagnostic.name.find('_') + 1));
    }
  }
  return digits;
}

/// `sm_$(CAPABILITY)`, with the variable left to the command line.
void give_defaults(const BuildStatement& user, const RuleContext& context, Changes& changes) {
  static const Regex use(R"((?<!\w)(?:sm|compute)_\$[({]([A-Za-z_]\w*)[)}])");
  const BuildFile& file = *user.file;
  const auto match = file.language() == SourceKind::make ? use.search(user.text) : std::nullopt;
  if (!match || !context.build.settings(file, (*match)[1]).empty() ||
      Regex(fmt::format(R"(foreach\s+{}\s*,)", (*match)[1])).search(file.bytes())) {
    return;
  }
  const std::string digits = lowest_arch(context.target).digits();
  std::vector<Edit> edits = add_composed_ptx(context.build, std::array{&user});
  edits.push_back(
      add_lines_before(file.statements().front(), fmt::format("{} ?= {}", (*match)[1], digits)));
  changes.push_back(
      change_at(file, (*match)[0], Grade::exact,
                fmt::format("nothing sets {}; it is now {} unless Make is told otherwise",
                            (*match)[1], digits),
                edits));
}

/// In a script that writes the flags, for example. A pattern's is followed by its delimiter and a
/// replacement, and a file's name by its extension.
void replace_bare_names(const BuildStatement& statement, const std::set<std::string_view>& refused,
                        const RuleContext& context, Changes& changes) {
  static const Regex name(R"((?<![\w.])(?<!\bs[/|#,])(?:sm|compute)_(\d+)(?![\w.]))");
  const Arch wanted = lowest_arch(context.target);
  for (const Word& word : statement.words) {
    for (const Match& match : name.search_all(word.text)) {
      if (refused.contains(match[1]) && match[1] != wanted.digits()) {
        changes.push_back(change_at(
            *statement.file, match[0], Grade::review,
            fmt::format("nvcc refuses {}; now {}, assuming that this is where it comes from",
                        match[0], wanted.sm()),
            {replace(*statement.file, match[1], wanted.digits())}));
      }
    }
  }
}

}  // namespace

Changes arch_leftover(const RuleContext& context) {
  const std::set<std::string_view> refused = refused_digits(context.diagnostics);
  Changes changes;
  if (refused.empty()) {
    return changes;
  }
  for (const BuildStatement* statement : context.build.active()) {
    if (refused.contains("")) {
      give_defaults(*statement, context, changes);
    }
    if (arch_options_in(*statement).empty()) {
      replace_bare_names(*statement, refused, context, changes);
    }
  }
  return changes;
}

}  // namespace cuready::port::build
