// A C++ function that promises a value and ends without one. Older compilers returned anyway. An
// optimising GCC 8 or later takes the end to be unreachable, so the program runs on into whatever
// code follows.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/statement.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// The first token of `Owner<A, B>::name`.
Token qualified_name(const Definition& function) {
  for (const Token first : function.specifiers()) {
    Token token = first;
    while (token.is_identifier() && token != function.name) {
      const Token after = after_angles(token.next()) ? after_angles(token.next()) : token.next();
      token = after.is("::") ? after.next() : Token();
    }
    if (token == function.name) {
      return first;
    }
  }
  return function.name;
}

/// The zero of the function's type, or nothing unless that type is a plain scalar.
std::string_view plain_result(const Definition& function) {
  const Token type = qualified_name(function).previous();
  if (type.is_any({"cudaError_t", "cudaError"})) {
    return "cudaSuccess";
  }
  const bool is_scalar =
      type.is_any({"int", "bool", "float", "double", "long", "unsigned", "size_t", "*"});
  return is_scalar && function.specifiers().holds(type) ? "0" : "";
}

/// A launch, or a call of a library's function, which surely comes back.
bool surely_continues(const Statement& statement) {
  const Token first = statement.whole.first();
  return statement.kind == Statement::Kind::simple &&
         (statement.whole.has("<<<") || first.text().starts_with("cuda") ||
          first.is_any({"free", "delete", "fclose", "printf", "memcpy"}));
}

bool may_leave(const CodeIndex& code, TokenSpan tokens) {
  return std::ranges::any_of(tokens, [&](Token token) {
    const auto returns = [](const Definition* macro) {
      return macro->is_macro() && macro->body.has("return");
    };
    return token.is_any({"return", "throw", "exit", "abort", "pthread_exit", "goto", "asm"}) ||
           (token.is_identifier() && std::ranges::any_of(code.definitions(token.text()), returns));
  });
}

/// The text counts too, since a `return` may stand behind an `#if` that is false for the target.
bool falls_off_the_end(const CodeIndex& code, const Definition& function) {
  const Token closer = function.whole.last();
  const Token last = function.body.last();
  const std::string_view bytes = closer.file().bytes();
  if (!last) {
    return closer.is("}") && !contains(function.whole.text(), "#");
  }
  if (!last.is_any({";", "}"}) || last.branch() != closer.branch() ||
      contains(bytes.substr(last.end(), closer.begin() - last.end()), "#") ||
      (last.is(";") && may_leave(code, {statement_start(last), closer}))) {
    return false;
  }
  const Statement body = parse_block(function.body);
  if (body.children.empty()) {
    return false;
  }
  const Statement& ending = body.children.back();
  return surely_continues(ending) ||
         (!contains(function.body.text(), "return") && !may_leave(code, ending.whole));
}

}  // namespace

Changes missing_return(const RuleContext& context) {
  Changes changes;
  // No earlier toolkit takes GCC 8.
  if (context.target.cuda < Version{10, 1}) {
    return changes;
  }
  for (const CodeFile* file : context.code.files()) {
    for (const Definition& function : file->definitions()) {
      const std::string_view zero =
          file->kind() == SourceKind::c || function.is_macro() ? "" : plain_result(function);
      if (zero.empty() || function.name.is("main") ||
          find_mark(context.code, function.specifiers(), SpaceMark::device) ||
          !falls_off_the_end(context.code, function)) {
        continue;
      }
      const Token last = function.whole.last().previous();
      const std::string line =
          function.body.empty()
              ? fmt::format("{}  return {};\n", indentation_of(last), zero)
              : fmt::format("{}return {};\n", indentation_of(function.body.first()), zero);
      changes.push_back(change_at(
          function.name, Grade::exact,
          fmt::format("{} ends without a value, which crashes when GCC 8 or later optimises it",
                      function.name.text()),
          {last.next().starts_line() ? insert_lines_before(last.next(), line)
                                     : insert_after(last, fmt::format(" return {};", zero))}));
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
