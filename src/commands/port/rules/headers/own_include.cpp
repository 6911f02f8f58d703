// A call to one of the project's own helpers, from a file that no longer includes it.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/including.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/path.hpp"

namespace cuready::port::rules {
namespace {

/// A tree may hold many programs, each with helpers of its own. So the file must stand beside one
/// that the caller already includes.
bool is_near_includes_of(const CodeIndex& code, const CodeFile& caller, const CodeFile& helper) {
  return std::ranges::any_of(caller.includes(), [&](const Include& include) {
    return std::ranges::any_of(code.resolve(include), [&](const CodeFile* included) {
      return path::parent(included->path()) == path::parent(helper.path());
    });
  });
}

/// The one file that defines the function, if it is made to be included and the caller lacks it.
const CodeFile* missed_helper(const CodeIndex& code, const CodeFile& caller,
                              std::string_view name) {
  std::vector<const CodeFile*> helpers;
  for (const Definition* definition : code.definitions(name)) {
    const CodeFile& file = definition->name.file();
    if (is_or_includes(code, caller, file)) {
      return nullptr;
    }
    if (!definition->is_macro() && !definition->name.enclosing() && !is_method(definition->name) &&
        code.is_included(file) && is_near_includes_of(code, caller, file)) {
      helpers.push_back(&file);
    }
  }
  return helpers.size() == 1 && !code.is_included(caller) ? helpers.front() : nullptr;
}

}  // namespace

Changes own_include(const RuleContext& context) {
  Changes changes;
  for (const Diagnostic& diagnostic : context.diagnostics) {
    const CodeFile* caller = context.code.file(diagnostic.path);
    const std::string& name = diagnostic.name;
    const bool is_own = diagnostic.kind == kinds::undeclared && !diagnostic.is_hint &&
                        !name.starts_with("cu") && !name.starts_with("__");
    const CodeFile* helper =
        caller != nullptr && is_own ? missed_helper(context.code, *caller, name) : nullptr;
    const std::vector<Token> uses = helper != nullptr ? caller->find(name) : std::vector<Token>();
    if (uses.empty()) {
      continue;
    }
    const Token last = caller->includes().back().token;
    const std::string header = '"' + include_path(*caller, helper->path()) + '"';
    changes.push_back(
        change_at(uses.front(), Grade::review,
                  fmt::format("{} is not declared; assumes that the one in {} is meant", name,
                              helper->path()),
                  {last.begin() < uses.front().begin() && last.branch() == 0
                       ? insert_lines_after(last, "#include " + header + "\n")
                       : add_include(uses, header)}));
  }
  return changes;
}

}  // namespace cuready::port::rules
