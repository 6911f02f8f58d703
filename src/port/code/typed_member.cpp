#include "port/code/typed_member.hpp"

#include <algorithm>

#include "port/code/syntax.hpp"

namespace cuready::port {
namespace {

/// The last name in the object's expression: `b` in `a.b[i]`, `p` in `(*p)`, `f` in `f(x)`.
Token object_name(Token dot) {
  Token token = dot.previous();
  while (token.is_any({"]", ")"})) {
    const Token before = token.partner().previous();
    const bool applied = token.is("]") || operand_ending_at(token).first() != token.partner();
    token = applied ? before : token.previous();
    if (token.is_any({"at", "front", "back"}) && is_member(token)) {
      token = token.previous().previous();
    }
  }
  return token;
}

bool follows_type(Token name) {
  Token before = name.previous();
  while (before.is_any({"*", "&", "const"})) {
    before = before.previous();
  }
  const bool is_type =
      before.is(">") || (before.is_identifier() && is_declared_here(before.next()));
  return is_type && name.next().is_any({";", "=", ",", ")", "[", ":", "{"}) &&
         (before == name.previous() ||
          before.previous().is_any({";", "{", "}", "(", ",", "const", "struct"}));
}

/// The type in the nearest declaration of the name in its function; empty if there is none.
Span local_type(Token name) {
  const Definition* function = name.file().definition_at(name);
  if (function == nullptr || is_member(name)) {
    return {};
  }
  for (Token token = name.previous(); function->whole.holds(token); token = token.previous()) {
    if (token.is(name.text()) && follows_type(token)) {
      Token first = token;
      while (function->whole.holds(first.previous()) &&
             !first.previous().is_any({";", "{", "}", "(", ","})) {
        first = first.previous();
      }
      return {first, token};
    }
  }
  return {};
}

/// Then a compiler's error on the line is about this very member, unless an edit has mended it.
bool is_alone_on_line(Token member) {
  const CodeFile& file = member.file();
  const Span line = file.code_on_line(file.lines().line_of(member.begin()));
  return std::ranges::count(line, member.text(), &Token::text) == 1 &&
         std::ranges::none_of(line,
                              [](Token token) { return token.text().starts_with("cuready_"); });
}

bool declares_field(Token name) {
  return name.enclosing().is("{") && name.file().definition_at(name) == nullptr && !is_member(name);
}

}  // namespace

TypedMembers::TypedMembers(const CodeIndex& code, std::string_view type)
    : code_(code), type_(type), types_{type} {
  for (const Token use : code.find(type)) {
    const Token start = statement_start(use);
    if (start.is("typedef")) {
      types_.insert(statement_end(use).previous().text());
    } else if (start.is("using")) {
      types_.insert(start.next().text());
    } else if (use.in_directive() && use.previous().previous().is("define") && !use.next()) {
      types_.insert(use.previous().text());
    }
  }
  for (const std::string_view name : types_) {
    for (const Token use : code.find(name)) {
      add_declarations(use);
    }
  }
}

void TypedMembers::add_declarations(Token type) {
  const bool in_parameters = type.enclosing().is("(");
  Token token = type.next();
  while (true) {
    while (token.is_any({"*", "&", "const", ">", ">>"})) {
      token = token.next();
    }
    if (!token.is_identifier()) {
      return;
    }
    objects_.insert(token.text());
    token = token.next().is("[") ? token.next().skip() : token.next();
    if (in_parameters || !token.is(",")) {
      return;
    }
    token = token.next();
  }
}

bool TypedMembers::names_type(Span tokens) const {
  return std::ranges::any_of(tokens, [&](Token token) { return types_.contains(token.text()); });
}

bool TypedMembers::is_declared_object(Token dot) const {
  const Token name = object_name(dot);
  const Span type = local_type(name);
  return type.empty() || type.has("auto") ? objects_.contains(name.text()) : names_type(type);
}

std::vector<Token> TypedMembers::accesses(std::string_view field) const {
  std::vector<Token> uses = code_.find(field);
  const bool name_is_unique = std::ranges::none_of(uses, declares_field) && code_.mentions(type_);
  std::erase_if(uses, [&](Token use) {
    if (!is_member(use) || use.next().is("(") || operand_ending_at(use).empty()) {
      return true;
    }
    const Span type = local_type(object_name(use.previous()));
    const bool undeclared = type.empty() || type.has("auto");
    const bool rival = use.file().mentions("hipDeviceProp_t") || use.file().mentions("CUdevprop");
    if (use.file().is_blamed(use) && undeclared && (name_is_unique || is_alone_on_line(use))) {
      return false;
    }
    return (undeclared && rival) ||
           !(is_declared_object(use.previous()) || (undeclared && name_is_unique));
  });
  return uses;
}

std::string address_before(Token dot) {
  const bool temporary = dot.previous().is(")") &&
                         dot.previous().partner().previous().is_identifier() &&
                         operand_ending_at(dot.previous()).first() != dot.previous().partner();
  return (dot.is(".") && !temporary ? "&" : "") + operand_ending_at(dot.previous()).one_line();
}

bool is_written(Token member) {
  const Token after = member.next().is("[") ? member.next().skip() : member.next();
  const Token before = operand_ending_at(member).first().previous();
  return is_assignment(after) || after.is_any({"++", "--"}) || before.is_any({"++", "--"}) ||
         (before.is("&") && before.previous().is_any({"(", ",", "="}));
}

}  // namespace cuready::port
