#include "commands/port/syntax/declarator.hpp"

#include "commands/port/syntax/code_file.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port {
namespace {

/// Keeps a long list of names or numbers from making the search for its type quadratic.
constexpr int longest_declarator_list = 200;

Token before_pointers(Token name) {
  Token before = name.previous();
  while (before.is("::") && before.previous().is_identifier()) {
    before = before.previous().previous();
  }
  while (before.is_any({"*", "&", "&&", "const", "__restrict__", "__restrict"})) {
    before = before.previous();
  }
  return before;
}

/// The first token of the part of a type that ends with `last`; false if no type ends so.
Token type_part_ending_at(Token last) {
  if (last.is_any({">", ">>"})) {
    const Token name = template_name(last);
    return name.is("template") ? Token() : name;
  }
  if (last.is("}")) {
    return class_names(last.partner()).empty() ? Token() : last.partner();
  }
  if (last.is(")")) {
    const Token name = last.partner().previous();
    return name.is_any({"__align__", "__attribute__", "alignas", "decltype"}) ? name : Token();
  }
  const bool is_word = last.is_identifier() && !precedes_expression(last) && !is_macro_name(last);
  return is_word || last.is("::") ? last : Token();
}

TokenSpan type_ending_at(Token last) {
  Token first;
  for (Token part = type_part_ending_at(last); part; part = type_part_ending_at(part.previous())) {
    first = part;
  }
  const Token before = first.previous();
  const bool starts = !before || before.is_any({";", "{", "}", "(", ")", ",", ":", ">"}) ||
                      is_macro_name(before) || before.kind() == TokenKind::string;
  return starts ? TokenSpan(first, last.next()) : TokenSpan();
}

/// In other parentheses, `a * b` is a product.
bool holds_declarations(Token opener) {
  const Definition* around = opener.file().definition_at(opener);
  return around == nullptr || around->parameters == opener ||
         opener.previous().is_any({"for", "catch", "]"});
}

/// The type that `int a = 1, b[2], name` shares out, given the comma before `name`.
TokenSpan type_of_list(Token comma) {
  Token token = comma;
  for (int step = 0; token && step < longest_declarator_list; ++step) {
    token = token.previous();
    if (token.is_any({")", "]", "}"})) {
      token = token.partner();
    } else if (token.is_any({";", "{", "("})) {
      break;
    } else if (token.is_identifier() && token.next().is_any({",", "=", "[", "(", "{"})) {
      if (const TokenSpan type = type_ending_at(before_pointers(token)); !type.empty()) {
        return type;
      }
    }
  }
  return {};
}

bool is_in_scope(Token declaration, Token use) {
  const Token opener = declaration.enclosing();
  const Token scope = !opener.is("(")         ? opener
                      : opener.skip().is("{") ? opener.skip()
                                              : opener.enclosing();
  return !scope || TokenSpan::inside(scope).holds(use) || TokenSpan::inside(opener).holds(use);
}

/// The `namespace` whose body a `{` opens; otherwise false.
Token namespace_keyword(Token brace) {
  Token token = brace.previous();
  while ((token.is_identifier() || token.is("::")) && !token.is("namespace")) {
    token = token.previous();
  }
  return token.is("namespace") ? token : Token();
}

}  // namespace

TokenSpan type_declared_at(Token name) {
  const bool ends_declarator = name.next().is_any({";", "=", ",", ")", "[", ":", "{", "("});
  if (!name.is_identifier() || !ends_declarator || name.previous().is_any({"struct", "class"})) {
    return {};
  }
  const Token before = before_pointers(name);
  const Token opener = name.enclosing();
  if (before.is(",")) {
    return opener.is_any({"(", "["}) && !opener.previous().is("for") ? TokenSpan()
                                                                     : type_of_list(before);
  }
  const bool may_multiply = before != name.previous() && opener.is_any({"(", "["});
  return may_multiply && !holds_declarations(opener) ? TokenSpan() : type_ending_at(before);
}

Token local_declaration(Token use) {
  const Definition* function = use.file().definition_at(use);
  for (Token token = use.previous(); function != nullptr && function->whole.holds(token);
       token = token.previous()) {
    const bool is_parameter = token.enclosing() == function->parameters;
    if (token.is(use.text()) && token != function->name && !type_declared_at(token).empty() &&
        (is_parameter || is_in_scope(token, use))) {
      return token;
    }
  }
  return {};
}

bool is_outside_functions(Token name) {
  const Definition* around = name.file().definition_at(name);
  return !name.in_directive() && !name.enclosing().is("(") &&
         (around == nullptr || around->name == name);
}

std::vector<std::string_view> class_names(Token brace) {
  const Token start = brace.is("{") ? statement_start(brace) : Token();
  const Token head = start.is("template") ? after_angles(start.next()) : start;
  const Token keyword = TokenSpan(head, brace).find_outer({"struct", "class", "union"});
  if (!keyword || brace.previous().is_any({")", "=", "const"})) {
    return {};
  }
  const Token name = keyword.next().next().is("(") ? keyword.next().next().skip() : keyword.next();
  return {name.text(), start.is("typedef") ? brace.skip().text() : name.text()};
}

bool is_at_namespace_scope(Token token) {
  for (Token brace = token.enclosing(); brace; brace = brace.enclosing()) {
    if (!brace.is("{") ||
        (!namespace_keyword(brace) && brace.previous().kind() != TokenKind::string)) {
      return false;
    }
  }
  return !token.in_directive();
}

std::string qualified_name(Token name) {
  std::string text(name.text());
  for (Token brace = name.enclosing(); brace; brace = brace.enclosing()) {
    if (const TokenSpan space(namespace_keyword(brace).next(), brace); !space.empty()) {
      text.insert(0, space.compact() + "::");
    }
  }
  return text;
}

}  // namespace cuready::port
