#include <algorithm>
#include <iterator>
#include <set>

#include "commands/port/rules/textures/texture_parts.hpp"
#include "commands/port/semantic/aliases.hpp"
#include "commands/port/semantic/namespaces.hpp"
#include "commands/port/syntax/declarator.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {
namespace {

/// In another arm of the same `#if`, which may spell the type another way.
bool is_alternative(Token token, Token type) {
  const std::vector<Branch>& branches = type.file().layout().branches;
  return token && type.branch() != 0 && token.branch() != 0 && token.branch() != type.branch() &&
         branches[token.branch()].parent == branches[type.branch()].parent;
}

void add_reference(TokenSpan type, References& references) {
  ReferenceDeclaration declaration{.type = type};
  Token token = type.stop();
  while (token.is_any({"&", "*", "const", "static"}) || is_alternative(token, type.first())) {
    token = token.next();
  }
  while (token.is_identifier()) {
    declaration.names.push_back(token);
    const Token stop = whole_name(token).stop();
    const Token comma = stop.is("(") ? stop.skip() : stop;
    token = comma.is(",") && !type.first().enclosing().is("(") ? comma.next() : Token();
  }
  if (!declaration.names.empty()) {
    references.declarations.push_back(declaration);
  }
}

/// The type that a use of an alias spells: `Tex`, `Tex<float>`, `TEX(float)` or `Traits<2>::Tex`.
/// Empty where the name means something else.
TokenSpan aliased_type(Token use, Token alias) {
  const std::vector<std::string_view> owners = class_names(alias.enclosing());
  const Token qualifier = qualifier_of(use);
  const Token owner = qualifier.is_identifier() ? qualifier : template_name(qualifier);
  const bool is_in_owner = TokenSpan::inside(alias.enclosing()).holds(use);
  if (use == alias || is_member(use) || is_macro_name(use) || is_in_guard(use) ||
      (!owners.empty() && !is_in_owner && !has(owners, owner.text()))) {
    return {};
  }
  const Token after = use.next();
  const bool is_macro_call = alias.in_directive() && after.is("(");
  const Token stop = after.is("<") ? after_angles(after) : is_macro_call ? after.skip() : after;
  return {operand_ending_at(use).first(), stop};
}

/// `texture<float, 2>`, and not `texture < count && ...` or a call.
bool is_reference_type(Token type, Token after) {
  return TokenSpan(type, after).size() > 2 &&
         !TokenSpan(type, after).find_outer({"==", "!=", "="}) && is_free_name(type) &&
         !after.is_any({"(", "::"}) && after.kind() != TokenKind::number;
}

/// A class template of the project's own hides the toolkit's, except from outside its namespace.
bool is_hidden(const CodeIndex& code, const std::vector<Token>& own_templates, Token type) {
  return std::ranges::any_of(own_templates, [&](Token own) {
    return !own.enclosing() || type.enclosing() ||
           is_brought_in(code, own.enclosing().previous().text(), own.text());
  });
}

std::vector<TokenSpan> spelt_types(const CodeIndex& code, std::string_view kind) {
  std::vector<Token> own_templates = code.find(kind);
  std::erase_if(own_templates, [](Token name) {
    return !name.previous().is_any({"struct", "class"}) || !name.next().is_any({"{", ":", ";"}) ||
           !statement_start(name).is("template");
  });
  std::vector<TokenSpan> types;
  for (const Token type : code.find(kind)) {
    const Token after = after_angles(type.next());
    if (is_reference_type(type, after) && !is_hidden(code, own_templates, type)) {
      types.emplace_back(type, after);
    }
  }
  return types;
}

void add_references_of_kind(const CodeIndex& code, std::string_view kind, References& references) {
  std::vector<TokenSpan> types = spelt_types(code, kind);
  std::ranges::transform(types, std::back_inserter(references.spellings), &TokenSpan::first);
  std::set<Token> seen;
  for (std::size_t next = 0; next < types.size(); ++next) {
    const Token alias = alias_given_to(types[next].last());
    if (!alias) {
      add_reference(types[next], references);
    } else if (alias.is_identifier()) {
      for (const Token use : code.find(alias.text())) {
        const TokenSpan type = aliased_type(use, alias);
        if (!type.empty() && seen.insert(use).second) {
          types.push_back(type);
        }
      }
    }
  }
}

}  // namespace

TokenSpan whole_name(Token first) {
  Token last = first;
  while (last.next().is("##")) {
    last = last.next().next();
  }
  return {first, last.next()};
}

References find_references(const CodeIndex& code) {
  References references;
  for (const std::string_view kind : {"texture", "surface"}) {
    add_references_of_kind(code, kind, references);
  }
  return references;
}

}  // namespace cuready::port::rules
