#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port::rules {
namespace {

void drop_exception_lists(const CodeIndex& code, Changes& changes) {
  for (const Token keyword : code.find("throw")) {
    const Token opener = keyword.next();
    const Token parameters =
        keyword.previous().is("const") ? keyword.previous().previous() : keyword.previous();
    const Definition* around = keyword.file().definition_at(keyword);
    const bool in_body = around != nullptr && around->body.holds(keyword);
    if (opener.is("(") && !opener.next().is(")") && parameters.is(")") && !in_body) {
      changes.push_back(change_at(keyword, Grade::exact, "C++17 has no lists of exceptions",
                                  {replace(TokenSpan(keyword, opener.skip()), "noexcept(false)")}));
    }
  }
}

void drop_register(const CodeIndex& code, Changes& changes) {
  for (const Token keyword : code.find("register")) {
    const bool pinned = bool(TokenSpan(keyword, statement_end(keyword)).find({"asm", "__asm__"}));
    if (keyword.next().is_identifier() && !pinned && !is_in_guard(keyword) &&
        keyword.file().kind() != SourceKind::c) {
      Edit edit = replace(keyword, "");
      edit.end += keyword.next().begin() == keyword.end() + 1 ? 1 : 0;
      changes.push_back(
          change_at(keyword, Grade::exact, "C++17 has no register variables", {edit}));
    }
  }
}

void drop_static_from_specialisations(const CodeIndex& code, Changes& changes) {
  for (const Token keyword : code.find("static")) {
    const Token start = statement_start(keyword);
    if (start.is("template") && start.next().next().is(">") && !is_method(keyword)) {
      const TokenSpan head(start, TokenSpan(start, keyword.file().code().stop()).find({"("}));
      const bool is_inline = bool(head.find({"inline", "__inline__", "__forceinline__"}));
      changes.push_back(change_at(keyword, Grade::exact,
                                  "an explicit specialisation takes its linkage from its template",
                                  {replace(keyword, is_inline ? "" : "inline")}));
    }
  }
}

/// `pointer > 0`, on a line that the compiler named.
void compare_pointers_for_equality(const RuleContext& context, Changes& changes) {
  for (const Diagnostic& diagnostic : context.diagnostics) {
    const CodeFile* file = context.code.file(diagnostic.path);
    if (file == nullptr || diagnostic.kind != kinds::pointer_ordered) {
      continue;
    }
    std::vector<Token> comparisons;
    std::ranges::copy_if(file->code_on_line(diagnostic.line), std::back_inserter(comparisons),
                         [](Token token) {
                           return token.is_any({">", "<="}) && token.next().is_any({"0", "NULL"});
                         });
    if (comparisons.size() == 1) {
      const Token comparison = comparisons.front();
      changes.push_back(change_at(comparison, Grade::exact,
                                  "a pointer is compared with null for equality only",
                                  {replace(comparison, comparison.is(">") ? "!=" : "==")}));
    }
  }
}

void return_int_from_main(const CodeIndex& code, Changes& changes) {
  for (const Definition* function : code.definitions("main")) {
    const Token type = function->name.previous();
    if (!type.is("void") || function->name.enclosing() ||
        function->name.file().kind() == SourceKind::c) {
      continue;
    }
    Change change =
        change_at(type, Grade::exact, "main must return an int", {replace(type, "int")});
    for (const Token token : function->body) {
      if (token.is("return") && token.next().is(";")) {
        change.edits.push_back(insert_after(token, " 0"));
      }
    }
    changes.push_back(std::move(change));
  }
}

/// `return false` for a null pointer, on a line that the compiler named.
void return_null(const RuleContext& context, Changes& changes) {
  for (const Diagnostic& diagnostic : context.diagnostics) {
    const CodeFile* file = context.code.file(diagnostic.path);
    if (file == nullptr || diagnostic.kind != kinds::wrong_return_type) {
      continue;
    }
    for (const Token value : file->code_on_line(diagnostic.line)) {
      const Definition* function = file->definition_at(value);
      if (value.is("false") && value.previous().is("return") && value.next().is(";") &&
          function != nullptr && function->specifiers().has("*")) {
        changes.push_back(change_at(value, Grade::exact, "false is no longer a null pointer",
                                    {replace(value, "0")}));
      }
    }
  }
}

}  // namespace

Changes stricter_compiler(const RuleContext& context) {
  Changes changes;
  if (has_kind(context.diagnostics, kinds::exception_specification)) {
    drop_exception_lists(context.code, changes);
  }
  if (has_kind(context.diagnostics, kinds::register_keyword)) {
    drop_register(context.code, changes);
  }
  if (has_kind(context.diagnostics, kinds::static_specialisation)) {
    drop_static_from_specialisations(context.code, changes);
  }
  if (has_kind(context.diagnostics, kinds::main_not_int)) {
    return_int_from_main(context.code, changes);
  }
  compare_pointers_for_equality(context, changes);
  return_null(context, changes);
  return changes;
}

}  // namespace cuready::port::rules
