#include "commands/port/semantic/expression_types.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "commands/port/syntax/declarator.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/lists.hpp"

namespace cuready::port {
namespace {

/// Ends the cycles that macros and `auto` can form.
constexpr int deepest_chain = 8;
/// A name with more meanings than this shows nothing, and would make the time quadratic.
constexpr std::size_t most_meanings = 64;

/// The part of an expression that has its type: `p` in `*(p + 1)`, `v` in `v[0]`, `f` in `f(x)`.
TokenSpan deciding_part(TokenSpan expression) {
  for (TokenSpan before;
       before.first() != expression.first() || before.size() != expression.size();) {
    before = expression;
    expression = expression.unwrapped();
    const Token last = expression.last();
    if (expression.first().is_any({"*", "&"})) {
      expression = {expression.first().next(), expression.stop()};
    } else if (expression.find_outer({"?"})) {
      expression = expression.split(":").back();
    } else if (const Token sum = expression.find_outer({"+", "-", "++", "--"})) {
      expression = {expression.first(), sum};
    } else if (last.is_any({"]", ")"}) && last.partner()) {
      expression = {expression.first(), last.partner()};
    }
  }
  return expression;
}

/// The type that a cast, a `new` or a call such as `make_shared<T>` spells out.
TokenSpan spelt_type(TokenSpan expression) {
  const Token first = expression.first();
  if (first.is("(") && expression.holds(first.skip()) && !first.skip().is_any({".", "->", "["})) {
    return TokenSpan::inside(first);
  }
  const bool casts = first.text().ends_with("_cast") && expression.last().is_any({">", ">>"});
  return casts || first.is("new") ? expression : TokenSpan();
}

/// What initialises a variable, or the range that a `for` takes it from.
TokenSpan initialiser_of(Token name) {
  const Token first = name.next().is_any({"=", ":"}) ? name.next().next() : Token();
  Token stop = first;
  while (stop && !stop.is_any({";", ",", ")", "}"})) {
    stop = stop.skip();
  }
  return {first, stop};
}

/// The names of the class whose method holds the token.
std::vector<std::string_view> classes_around(Token use) {
  const Definition* function = use.file().definition_at(use);
  if (function == nullptr) {
    return {};
  }
  const Token owner = qualifier_of(function->name);
  return owner ? std::vector{(owner.is(">") ? template_name(owner) : owner).text()}
               : class_names(function->name.enclosing());
}

template <class Test>
std::vector<Token> those_of(const std::vector<Token>& names, Test test) {
  std::vector<Token> kept;
  if (names.size() <= most_meanings) {
    std::ranges::copy_if(names, std::back_inserter(kept), test);
  }
  return kept;
}

bool belongs_to(Token member, const std::vector<std::string_view>& classes) {
  return std::ranges::any_of(class_names(member.enclosing()),
                             [&](std::string_view name) { return has(classes, name); });
}

}  // namespace

const std::vector<Token>& ExpressionTypes::declarations(std::string_view name) const {
  const auto [entry, is_new] = declarations_.try_emplace(name);
  if (is_new) {
    entry->second = code_.find(name);
    std::erase_if(entry->second, [](Token token) { return type_declared_at(token).empty(); });
  }
  return entry->second;
}

ExpressionTypes::Types ExpressionTypes::follow(TokenSpan expression, int depth) const {
  expression = deciding_part(expression);
  if (const TokenSpan type = spelt_type(expression); !type.empty()) {
    return {type};
  }
  const Token name = expression.last();
  if (depth > deepest_chain || !name.is_identifier() || name.previous().is("##")) {
    return {};
  }
  return is_member(name) ? follow_member(expression, depth + 1) : follow_name(name, depth + 1);
}

ExpressionTypes::Types ExpressionTypes::follow_name(Token name, int depth) const {
  const Definition* around = name.file().definition_at(name);
  if (around != nullptr && around->is_macro() &&
      std::ranges::count(around->parameter_names(), name.text(), &Token::text) > 0) {
    Types types;
    const std::vector<TokenSpan> given = macro_arguments(code_, *around, name.text());
    // Each macro multiplies the calls to follow, so it counts as several steps.
    for (const TokenSpan argument : given | std::views::take(most_meanings)) {
      append(types, follow(argument, depth + 3));
    }
    return types;
  }
  if (const Token local =
          qualifier_of(name) || name.previous().is("::") ? Token() : local_declaration(name)) {
    return types_at({local}, depth);
  }
  const auto macros = code_.definitions(name.text());
  if (macros.size() == 1 && macros.front()->is_macro()) {
    return follow(macros.front()->body, depth);
  }
  return types_at(visible_declarations(name), depth);
}

/// A method's own class comes first, then its file, then the tree. A macro may see any variable.
std::vector<Token> ExpressionTypes::visible_declarations(Token use) const {
  const std::vector<Token>& all = declarations(use.text());
  const std::vector<std::string_view> classes = classes_around(use);
  const bool in_macro = use.in_directive();
  std::vector<Token> found = those_of(
      all, [&](Token name) { return is_outside_functions(name) && belongs_to(name, classes); });
  if (found.empty()) {
    found = those_of(all, [&](Token name) {
      return &name.file() == &use.file() && (in_macro || is_at_namespace_scope(name));
    });
  }
  if (found.empty()) {
    const bool sees_members = !classes.empty() || qualifier_of(use);
    found = those_of(all, [&](Token name) {
      return in_macro || (sees_members ? is_outside_functions(name) : is_at_namespace_scope(name));
    });
  }
  return found;
}

ExpressionTypes::Types ExpressionTypes::follow_member(TokenSpan expression, int depth) const {
  const Token name = expression.last();
  const TokenSpan object(expression.first(), name.previous());
  Types owners = follow(object, depth);
  std::vector<std::string_view> classes;
  if (object.text() == "this") {
    classes = classes_around(name);
  }
  for (const TokenSpan owner : owners) {
    std::ranges::transform(owner, std::back_inserter(classes), &Token::text);
  }
  const std::vector<Token> members = those_of(declarations(name.text()), [](Token member) {
    return !class_names(member.enclosing()).empty();
  });
  const std::vector<Token> own =
      those_of(members, [&](Token member) { return belongs_to(member, classes); });
  if (own.empty() && name.is_any({"at", "front", "back", "begin", "get", "data", "second"})) {
    return owners;
  }
  return types_at(own.empty() ? members : own, depth);
}

ExpressionTypes::Types ExpressionTypes::types_at(const std::vector<Token>& names, int depth) const {
  Types types;
  for (const Token name : names) {
    const TokenSpan type = type_declared_at(name);
    append(types, type.has("auto") ? follow(initialiser_of(name), depth + 1) : Types{type});
  }
  return types;
}

std::vector<TokenSpan> macro_arguments(const CodeIndex& code, const Definition& macro,
                                       std::string_view parameter) {
  const std::vector<Token> parameters = macro.parameter_names();
  const auto position = static_cast<std::size_t>(
      std::ranges::find(parameters, parameter, &Token::text) - parameters.begin());
  std::vector<TokenSpan> found;
  if (position == parameters.size()) {
    return found;
  }
  for (const Token call : code.find(macro.name.text())) {
    const std::vector<TokenSpan> given = TokenSpan::inside(call.next()).split(",");
    if (!is_macro_name(call) && call.next().is("(") && position < given.size()) {
      found.push_back(given[position]);
    }
  }
  return found;
}

}  // namespace cuready::port
