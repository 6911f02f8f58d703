#include "commands/port/semantic/functions.hpp"

#include <map>

#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port {
namespace {

/// No more tokens than this stand between a function's parameters and its body.
constexpr int longest_trailer = 16;

struct NestedFunctions {
  /// A brace that opens no function has a definition with no name.
  std::map<Token, Definition> by_brace;
};

/// The `)` or `]` before any `const`, `mutable` or trailing result type.
Token before_trailer(Token brace) {
  Token token = brace.previous();
  for (int step = 0; step < longest_trailer; ++step, token = token.previous()) {
    if (token.is_any({")", "]"})) {
      return token;
    }
    if (token.is_any({";", "{", "}", "(", "=", ":", "else", "do"})) {
      break;
    }
  }
  return {};
}

/// The `[` of a lambda whose captures and marks end with this token; otherwise false.
Token lambda_introducer(Token last) {
  for (int marks = 0; marks < 2 && last.is_identifier() && !precedes_expression(last); ++marks) {
    last = last.previous();
  }
  const Token before = last.partner().previous();
  const bool is_subscript =
      before.is_any({")", "]", ">"}) ||
      (before.is_identifier() && !before.is("return") && !is_macro_name(before));
  return last.is("]") && !is_subscript ? last.partner() : Token();
}

Definition read_nested_head(const CodeIndex& code, Token brace) {
  const Token closer = brace.partner() ? before_trailer(brace) : Token();
  const Token parameters = closer.is(")") ? closer.partner() : Token();
  const auto defined = [&](Token name, Token first) {
    return Definition{.name = name,
                      .parameters = parameters,
                      .body = TokenSpan::inside(brace),
                      .whole = {first, brace.skip()}};
  };
  const Token last = parameters ? parameters.previous() : closer;
  if (const Token introducer = lambda_introducer(last)) {
    return defined(introducer, introducer);
  }
  if (!parameters || precedes_expression(last)) {
    return {};
  }
  const TokenSpan head(statement_start(parameters), parameters);
  const Token keyword = head.find({"operator"});
  const bool is_marked =
      find_mark(code, head, SpaceMark::device) || find_mark(code, head, SpaceMark::global);
  return is_marked && head.size() > 1 ? defined(keyword ? keyword : last, head.first())
                                      : Definition();
}

}  // namespace

const Definition* function_opened_by(const CodeIndex& code, Token brace) {
  if (!brace.is("{")) {
    return nullptr;
  }
  const auto [entry, is_new] = code.memo<NestedFunctions>().by_brace.try_emplace(brace);
  if (is_new) {
    entry->second = read_nested_head(code, brace);
  }
  return entry->second.name ? &entry->second : nullptr;
}

const Definition* function_at(const CodeIndex& code, Token token) {
  const Definition* outer = token.file().definition_at(token);
  for (Token opener = token.enclosing(); outer != nullptr && outer->body.holds(opener);
       opener = opener.enclosing()) {
    if (const Definition* nested = function_opened_by(code, opener)) {
      return nested;
    }
  }
  return outer;
}

}  // namespace cuready::port
