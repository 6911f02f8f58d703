// Up to CUDA 12.0 Thrust's vectors had no constructor from a list, so `device_vector<int>{n, 0}`
// made n zeros. It now makes two elements, with a warning at most.

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"

namespace cuready::port::rules {
namespace {

/// `member{...}` among a constructor's initialisers.
void add_member_braces(const CodeIndex& code, Token member, std::vector<Token>& braces) {
  for (const Token use : code.find(member.text())) {
    const Token before = use.previous();
    const Token after = use.next().skip();
    if (use.next().is("{") && before.is_any({":", ","}) && after.is_any({",", "{"}) &&
        !use.enclosing().is("(")) {
      add_once(braces, use.next());
    }
  }
}

/// The `{` of each list that initialises a vector directly.
std::vector<Token> vector_braces_in(const CodeIndex& code) {
  std::vector<Token> types = qualified_uses(code, "thrust", "device_vector");
  append(types, qualified_uses(code, "thrust", "host_vector"));
  std::vector<Token> braces;
  for (const Token type : types) {
    const Token after = type.next().is("<") ? after_angles(type.next()) : Token();
    const Token name = after.is("const") ? after.next() : after;
    const Token brace = name.is_identifier() ? name.next() : name;
    const bool is_function_body =
        TokenSpan::inside(brace).has(";");  // After a trailing return type.
    if (brace.is("{") && !is_function_body) {
      braces.push_back(brace);
    } else if (name.is_identifier() && brace.is(";") && is_method(name)) {
      add_member_braces(code, name, braces);
    }
  }
  return braces;
}

bool reads_as_size(TokenSpan value) {
  static const Regex size(
      R"(\A(?:[nN]|n[A-Z_]\w*)\z|(?i:size|count|length|\blen\b|\bnum)[\w()]*(?:\z|[-+*/]))");
  return size.search(value.compact()).has_value();
}

/// Parentheses may not stand in a class's body, and would make `v(size_t(n))` a function.
bool may_take_parentheses(Token brace) {
  const Token first = brace.next();
  const bool is_default_of_member =
      brace.previous().is_identifier() && is_method(brace.previous()) && brace.skip().is(";");
  const bool reads_as_parameter = first.next().is("(") && first.next().skip() == brace.partner();
  return !is_default_of_member && !reads_as_parameter;
}

}  // namespace

Changes vector_braces(const RuleContext& context) {
  Changes changes;
  if (context.target.cuda < Version{12, 1}) {
    return changes;
  }
  const std::vector<Token> braces = vector_braces_in(context.code);
  const auto is_long_list = [](Token brace) { return arguments(brace).size() > 2; };
  if (std::ranges::any_of(braces, is_long_list)) {  // Written for the new meaning.
    return changes;
  }
  for (const Token brace : braces) {
    const std::vector<TokenSpan> values = arguments(brace);
    if (values.empty()) {
      continue;
    }
    if (reads_as_size(values.front()) && may_take_parentheses(brace)) {
      changes.push_back(change_at(brace, Grade::review,
                                  "braces now list a vector's elements; assumes that they held its "
                                  "size, as they did up to CUDA 12.0",
                                  {replace(brace, "("), replace(brace.partner(), ")")}));
    } else if (reads_as_size(values.front()) ||
               values.front().first().kind() == TokenKind::number) {
      changes.push_back(change_at(brace, Grade::hazard,
                                  "braces now list a vector's elements; up to CUDA 12.0 the first "
                                  "value was its size, which now needs parentheses"));
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
