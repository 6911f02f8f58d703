#include "commands/port/rules/language/own_addition.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port::rules {

TokenSpan with_semicolon(const Definition& definition) {
  const Token stop = definition.whole.stop();
  return {definition.whole.first(), stop.is(";") ? stop.next() : stop};
}

bool returns_new_value(const Definition& definition) {
  const std::vector<Token> parameters = definition.parameter_names();
  const Token keyword = definition.body.find_outer({"return"});
  if (!definition.name.is("atomicAdd") || parameters.size() != 2 || !keyword) {
    return false;
  }
  const auto is_sum = [&](TokenSpan value) {
    return value.has("+") && value.has(parameters[1].text());
  };
  const TokenSpan result(keyword, statement_end(keyword));
  return is_sum(result) || std::ranges::any_of(definition.body, [&](Token name) {
           const TokenSpan value(name, name.next().is("=") ? statement_end(name) : name);
           return name.is_identifier() && result.has(name.text()) && is_sum(value) &&
                  !value.find({"atomicCAS", "atomicExch"});
         });
}

bool does_more_than_add(const Definition& definition) {
  const auto is_usual_call = [](Token name) {
    return name.text().starts_with("__") || name.text().starts_with("atomic") ||
           name.is_any({"while", "for", "if", "return", "sizeof", "double", "float"});
  };
  const auto is_product = [](Token sign) {
    const bool has_operand = sign.previous().is_any({")", "]"}) ||
                             sign.previous().kind() == TokenKind::number ||
                             sign.next().kind() == TokenKind::number;
    return sign.is("*") && has_operand && !sign.next().is(")");
  };
  return definition.name.is("atomicAdd") && std::ranges::any_of(definition.body, [&](Token token) {
           return token.is_any({"?", "-", "/", "*=", "-=", "<=", ">="}) || is_product(token) ||
                  (token.is("if") && TokenSpan::inside(token.next()).find({"<", ">"})) ||
                  (token.is_identifier() && token.next().is("(") && !is_usual_call(token));
         });
}

Change keep_own_addition(const Definition& definition, std::string_view difference) {
  return change_at(
      definition.name, Grade::review,
      fmt::format("the toolkit now has this atomicAdd, which {}; it becomes own_atomicAdd, "
                  "assuming that no earlier line declares it",
                  difference),
      {replace(definition.name, "own_atomicAdd"),
       insert_lines_after(
           with_semicolon(definition).last(),
           "#ifndef atomicAdd\n"
           "template <class Number>\n"
           "__device__ Number own_atomicAdd(Number* sum, decltype(Number()) term) {\n"
           "  return atomicAdd(sum, term);\n"
           "}\n"
           "#define atomicAdd own_atomicAdd\n"
           "#endif\n")});
}

}  // namespace cuready::port::rules
