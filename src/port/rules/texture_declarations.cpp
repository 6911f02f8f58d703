#include <algorithm>

#include "port/code/syntax.hpp"
#include "port/rules/texture_parts.hpp"

namespace cuready::port::rules {
namespace {

void add_reference(Token type, Token after, References& references) {
  ReferenceDeclaration declaration{.type = type};
  Token token = after.is_any({"&", "*"}) ? after.next() : after;
  while (token.is_identifier()) {
    declaration.names.push_back(token);
    const Token stop = whole_name(token).stop();
    const Token comma = stop.is("(") ? stop.skip() : stop;
    token = comma.is(",") && !type.enclosing().is("(") ? comma.next() : Token();
  }
  if (!declaration.names.empty()) {
    references.declarations.push_back(declaration);
  }
}

/// The name that a `typedef`, `using` or `#define` gives to the type; otherwise false.
Token alias_of(Token type, Token after) {
  const Token start = statement_start(type);
  if (start.is_any({"typedef", "using"})) {
    return start.is("using") ? start.next() : after;
  }
  return !after && type.previous().previous().is("define") ? type.previous() : Token();
}

/// `texture<float, 2>`, and not `texture < count && ...` or a call.
bool is_reference_type(Token type, Token after) {
  return Span(type, after).size() > 2 && !Span(type, after).find_outer({"==", "!=", "="}) &&
         is_free_name(type) && !after.is_any({"(", "::"}) && after.kind() != TokenKind::number;
}

void add_references_of_kind(const CodeIndex& code, std::string_view kind, References& references) {
  NameSet aliases;
  for (const Token type : code.find(kind)) {
    const Token after = after_angles(type.next());
    if (!is_reference_type(type, after)) {
      continue;
    }
    references.spellings.push_back(type);
    if (const Token alias = alias_of(type, after)) {
      aliases.insert(alias.text());
    } else {
      add_reference(type, after, references);
    }
  }
  for (const std::string_view alias : aliases) {
    for (const Token type : code.find(alias)) {
      if (!statement_start(type).is_any({"typedef", "using"}) && !type.previous().is("define")) {
        add_reference(type, type.next(), references);
      }
    }
  }
}

/// A class template of the project's own hides the toolkit's.
bool has_own_template(const CodeIndex& code, std::string_view kind) {
  return std::ranges::any_of(code.find(kind), [](Token name) {
    return name.previous().is_any({"struct", "class"}) && name.next().is_any({"{", ":", ";"}) &&
           statement_start(name).is("template");
  });
}

}  // namespace

Span whole_name(Token first) {
  Token last = first;
  while (last.next().is("##")) {
    last = last.next().next();
  }
  return {first, last.next()};
}

References find_references(const CodeIndex& code) {
  References references;
  for (const std::string_view kind : {"texture", "surface"}) {
    if (!has_own_template(code, kind)) {
      add_references_of_kind(code, kind, references);
    }
  }
  return references;
}

}  // namespace cuready::port::rules
