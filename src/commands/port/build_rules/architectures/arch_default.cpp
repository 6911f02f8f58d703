// An architecture that comes out empty: it was left to the command line, or to a probe of the GPU
// that has no answer here.

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "commands/port/build_rules/architectures/coverage.hpp"
#include "commands/port/build_rules/rules.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

const std::string arch_prefix = R"((?<!\w)(?:sm|compute)_)";
/// The group named `call`, with any depth of parentheses inside.
const std::string shell_call = R"((?<call>\$(?=\(shell\s)(?<inside>\((?:[^()]++|(?&inside))*\))))";

Change defaulted(const BuildFile& file, std::string_view part, const PortTarget& target,
                 std::vector<Edit> edits) {
  return change_at(file, part, Grade::review,
                   fmt::format("where this gives no architecture, it is now {}; assumes that the "
                               "build is then meant for that",
                               lowest_arch(target).sm()),
                   std::move(edits));
}

Change default_shell_call(const BuildStatement& statement, std::string_view call,
                          const PortTarget& target) {
  const std::string digits = lowest_arch(target).digits();
  return defaulted(*statement.file, call, target,
                   {replace(*statement.file, call, fmt::format("$(or {},{})", call, digits))});
}

/// `sm_$(shell probe)`, and `ARCH := $(shell probe)` before `sm_$(ARCH)`.
void default_in_make(const BuildStatement& user, const RuleContext& context, Changes& changes) {
  static const Regex in_place(arch_prefix + shell_call);
  static const Regex variable(arch_prefix + R"(\$[({](\w+)[)}](?![\w$]))");
  static const Regex whole_value(R"(\A[^=]*=\s*)" + shell_call + R"(\z)");
  for (const Match& match : in_place.search_all(user.text)) {
    changes.push_back(default_shell_call(user, match.named.at("call"), context.target));
  }
  for (const Match& match : variable.search_all(user.text)) {
    for (const BuildStatement* setting : context.build.settings(*user.file, match[1])) {
      if (const auto value = whole_value.search(setting->text)) {
        changes.push_back(default_shell_call(*setting, value->named.at("call"), context.target));
      }
    }
  }
}

/// Whether nothing but an argument, the environment or a command's output gives the variable.
bool may_be_empty(const BuildIndex& index, const BuildFile& file, std::string_view name) {
  static const Regex from_outside(R"(=["']?(?:\$\(|`|\$\{?\d\}?["']?\z))");
  return std::ranges::all_of(index.settings(file, name), [](const BuildStatement* setting) {
    return setting->role == StatementRole::assignment && from_outside.search(setting->text);
  });
}

/// `sm_$1` and `sm_${ARCH}`
void default_in_script(const BuildStatement& user, const RuleContext& context, Changes& changes) {
  static const Regex variable(arch_prefix + R"((\$(?|\{(\w+)\}|(\w+)))(?![\w$]))");
  const std::string digits = lowest_arch(context.target).digits();
  for (const Match& match : variable.search_all(user.text)) {
    if (may_be_empty(context.build, *user.file, match[2])) {
      const std::string text = fmt::format("${{{}:-{}}}", match[2], digits);
      changes.push_back(
          defaulted(*user.file, match[1], context.target, {replace(*user.file, match[1], text)}));
    }
  }
}

/// Whether every way to the statement passes a default for the variable, or a `use` that gets one.
bool is_defaulted_earlier(const BuildStatement& user, std::string_view use, std::string_view name) {
  const std::string test = fmt::format("if(NOT {})", name);
  std::vector<bool> by_open_branch{false};
  bool follows_test = false;
  for (const BuildStatement& earlier : user.file->statements()) {
    if (&earlier == &user) {
      break;
    }
    const bool is_default =
        std::exchange(follows_test, earlier.text == test) && earlier.variable == name;
    if (is_default) {
      by_open_branch.at(by_open_branch.size() - 2) = true;
    } else if (earlier.command == "if") {
      by_open_branch.push_back(false);
    } else if (earlier.command == "else" || earlier.command == "elseif") {
      by_open_branch.back() = false;
    } else if (earlier.command == "endif" && by_open_branch.size() > 1) {
      by_open_branch.pop_back();
    } else if (earlier.is_active() && contains(earlier.text, use)) {
      by_open_branch.back() = true;
    }
  }
  return std::ranges::any_of(by_open_branch, std::identity());
}

/// `sm_${ARCH}`. A loop's variable and a parameter are never empty for want of a GPU.
void default_in_cmake(const BuildStatement& user, const RuleContext& context, Changes& changes) {
  static const Regex variable(arch_prefix + R"(\$\{([A-Za-z_]\w*)\}(?![\w$]))");
  const BuildFile& file = *user.file;
  const auto match = variable.search(user.text);
  if (!match) {
    return;
  }
  const std::string_view name = (*match)[1];
  const std::string lines = fmt::format("if(NOT {0})\n  set({0} {1})\nendif()", name,
                                        lowest_arch(context.target).digits());
  const Regex given(fmt::format(R"((?i:foreach|macro|function)\s*\([^)]*(?<![{{\w]){}\b)", name));
  if (!given.search(file.bytes()) && !is_defaulted_earlier(user, (*match)[0], name)) {
    changes.push_back(
        defaulted(file, (*match)[0], context.target, {add_lines_before(user, lines)}));
  }
}

bool is_arch_empty(const Diagnostic& diagnostic) {
  return diagnostic.kind == kinds::refused_architecture && diagnostic.name.ends_with('_');
}

}  // namespace

Changes arch_default(const RuleContext& context) {
  Changes changes;
  if (std::ranges::none_of(context.diagnostics, is_arch_empty)) {
    return changes;
  }
  for (const BuildStatement* user : context.build.active()) {
    if (user->file->language() == SourceKind::make) {
      default_in_make(*user, context, changes);
    } else if (user->file->language() == SourceKind::shell) {
      default_in_script(*user, context, changes);
    } else if (user->file->language() == SourceKind::cmake) {
      default_in_cmake(*user, context, changes);
    }
  }
  return changes;
}

}  // namespace cuready::port::build
