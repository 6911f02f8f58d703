// A template that calls a function which its file defines further down. An old nvcc looked the name
// up when it instantiated the template.

#include <fmt/format.h>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port::rules {
namespace {

bool is_specialisation(const Definition& function) {
  const Token first = function.whole.first();
  return first.is("template") && first.next().next().is(">");
}

/// From the first specifier to the body's brace.
TokenSpan head_of(const Definition& function) {
  return {function.whole.first(), function.whole.last().partner()};
}

/// A default may be given only once, and the declaration must be compiled whenever the body is.
bool may_be_declared_before(const Definition& function, const Definition& caller) {
  return !function.is_macro() && caller.name < function.name && !head_of(function).has("=") &&
         !head_of(function).crosses_branches() && function.name.branch() == caller.name.branch() &&
         function.name.enclosing() == caller.name.enclosing() && !is_method(function.name);
}

/// Of all the file's overloads, since a call must choose among the same ones; else nothing.
std::string declarations_for(const Definition& caller, std::string_view name) {
  std::string lines;
  for (const Definition& function : caller.name.file().definitions()) {
    if (!function.name.is(name) || is_specialisation(function)) {
      continue;
    }
    if (!may_be_declared_before(function, caller)) {
      return {};
    }
    lines += head_of(function).one_line() + ";\n";
  }
  return lines;
}

}  // namespace

Changes late_declaration(const RuleContext& context) {
  Changes changes;
  for (const Diagnostic& diagnostic : context.diagnostics) {
    const CodeFile* file = context.code.file(diagnostic.path);
    const Token use = file != nullptr && diagnostic.kind == kinds::undeclared && !diagnostic.is_hint
                          ? file->code_on_line(diagnostic.line).find({diagnostic.name})
                          : Token();
    const Definition* caller = use ? file->definition_at(use) : nullptr;
    if (caller == nullptr || !caller->whole.first().is("template") ||
        !caller->whole.holds(file->find(use.text()).front())) {
      continue;
    }
    if (const std::string lines = declarations_for(*caller, use.text()); !lines.empty()) {
      changes.push_back(
          change_at(use, Grade::exact,
                    fmt::format("a template must now follow a declaration of {}", use.text()),
                    {insert_lines_before(caller->whole.first(), lines)}));
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
