#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "port/code/edits.hpp"
#include "port/code/including.hpp"
#include "port/code/syntax.hpp"
#include "port/rules/pasted_names.hpp"
#include "port/rules/rules.hpp"
#include "port/rules/texture_parts.hpp"
#include "port/rules/toolkit_names.hpp"
#include "port/shim/supply.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {
namespace {

constexpr std::string_view storage_macro = "CUREADY_REFERENCE";
constexpr std::string_view extern_macro = "CUREADY_EXTERN_REFERENCE";

Span specifiers_of(const ReferenceDeclaration& declaration) {
  Token first = declaration.type;
  while (first.previous().is_any(
      {"static", "extern", "const", "struct", "::", "__device__", storage_macro, extern_macro})) {
    first = first.previous();
  }
  return {first, declaration.type};
}

/// Not a parameter, a pointer, or a local variable.
bool declares_storage(const ReferenceDeclaration& declaration) {
  const Token type = declaration.type;
  const Definition* around = type.file().definition_at(type);
  return !type.enclosing().is("(") && !declaration.names.front().previous().is_any({"&", "*"}) &&
         (around == nullptr || around->is_macro());
}

Change refuse_reference(Token name) {
  return change_at(name, Grade::manual,
                   "CUDA 12 removed references, and this is no plain declaration of one at file "
                   "scope; pass a cudaTextureObject_t to the kernel instead");
}

/// A class cannot have a member in constant memory, so `static Texture name;` becomes a function
/// that returns a variable of its own.
Change replace_static_member(const ReferenceDeclaration& declaration) {
  const Token name = declaration.names.front();
  const Token brace = name.enclosing();
  const Token start = statement_start(brace);
  const Token head = start.is("template") ? after_angles(start.next()) : start;
  const Token owner = Span(head, brace).find_outer({"struct", "class"}).next();
  const std::string type = Span(declaration.type, name).one_line();
  if (!owner.is_identifier() || !name.next().is(";") || !specifiers_of(declaration).has("static")) {
    return refuse_reference(name);
  }
  Change change = change_at(
      name, Grade::review,
      fmt::format("CUDA 12 removed references; the member {} is now a function that returns one, "
                  "which assumes C++14 and that only its own class uses it",
                  name.text()),
      {replace(Span(declaration.type, name.next().next()),
               fmt::format(
                   "__host__ __device__ {0}& {1}() {{ return cuready_member<{2}, {3}, {0}>; }}",
                   type, name.text(), owner.text(), name.file().lines().line_of(name.begin())))});
  for (const Token use : name.file().find(name.text())) {
    if (use != name && Span::inside(brace).holds(use) && is_free_name(use)) {
      change.edits.push_back(insert_after(use, "()"));
    } else if (!use.enclosing().is("(") && use.previous().is("::") &&
               use.file().definition_at(use) == nullptr) {
      change.edits.push_back(erase({statement_start(use), statement_end(use).next()}));
    }
  }
  return change;
}

/// The `extern` declarations of references, by name.
using ExternReferences = std::multimap<std::string_view, Token>;

bool sees_extern(const CodeIndex& code, const ExternReferences& externs, Token name) {
  const auto [first, last] = externs.equal_range(name.text());
  return std::any_of(first, last, [&](const auto& entry) {
    const CodeFile& file = entry.second.file();
    return &file == &name.file() || reaches_by_includes(code, name.file(), file) ||
           (code.is_included(name.file()) && code.is_included(file));
  });
}

/// `name(1, cudaFilterModeLinear)`, and not a function that returns a reference.
bool has_initial_settings(Token name) {
  const Token opener = whole_name(name).stop();
  return opener.is("(") && !opener.next().is(")") && !opener.skip().is("{");
}

/// A variable in constant memory has no constructor, so its settings follow the declaration. So
/// does the line that ties together the copies that each file has of an `extern` reference.
std::vector<Edit> follow_declaration(const ReferenceDeclaration& declaration, bool is_shared) {
  std::vector<Edit> edits;
  std::string followers;
  Token last;
  for (const Token name : declaration.names) {
    const Span spelt = whole_name(name);
    last = spelt.last();
    followers += is_shared ? fmt::format("; CUREADY_SHARED({})", spelt.one_line()) : "";
    if (has_initial_settings(name)) {
      followers += fmt::format("; CUREADY_INITIAL({}, {})", spelt.one_line(),
                               Span::inside(spelt.stop()).one_line());
      last = spelt.stop().partner();
      edits.push_back(replace(Span(spelt.stop(), last.next()), ""));
    }
  }
  if (!followers.empty()) {
    edits.push_back(insert_after(last, followers));
  }
  return edits;
}

std::vector<Edit> mark_storage(const ReferenceDeclaration& declaration, bool is_shared) {
  const Span specifiers = specifiers_of(declaration);
  if (const Token linkage = specifiers.find({"extern"})) {
    return {replace(linkage, std::string(extern_macro))};
  }
  const bool keeps_linkage = specifiers.has("static") || is_shared ||
                             specifiers.first().previous().kind() == TokenKind::string;
  const Token elaborated = specifiers.find({"struct", "::"});
  std::vector<Edit> edits{
      insert_before(elaborated ? elaborated : declaration.type,
                    fmt::format("{}{} ", keeps_linkage ? "" : "static ", storage_macro))};
  if (const Token qualifier = specifiers.find({"const", "__device__"})) {
    edits.push_back(replace(qualifier, ""));
  }
  return edits;
}

/// A reference was private to its translation unit, unless some file declared it `extern`.
Change move_to_constant_memory(const CodeIndex& code, const ReferenceDeclaration& declaration,
                               const ExternReferences& externs) {
  const Token name = declaration.names.front();
  const Span specifiers = specifiers_of(declaration);
  const auto redeclared = std::ranges::count_if(declaration.names, [&](Token each) {
    return !specifiers.has("extern") && sees_extern(code, externs, each);
  });
  const bool is_plain = has_initial_settings(name)
                            ? redeclared == 0
                            : !whole_name(name).stop().is_any({"(", "::", "<", "["});
  if (!is_plain || (redeclared > 0 && redeclared < std::ssize(declaration.names))) {
    return refuse_reference(name);
  }
  Change change = change_at(name, Grade::exact,
                            fmt::format("CUDA 12 removed references; {} now holds an object, with "
                                        "the same settings, bindings and fetches",
                                        name.text()));
  const bool is_shared = !specifiers.has("static") && externs.contains(name.text());
  if (redeclared > 0 && !name.in_directive()) {
    // Without -rdc, the `extern` declaration becomes the definition.
    change.edits = guard({statement_start(name), statement_end(name).next()},
                         "defined(__CUDACC_RDC__) || CUDART_VERSION < 12000");
  } else {
    change.edits = follow_declaration(declaration, is_shared);
  }
  append(change.edits, mark_storage(declaration, is_shared));
  return change;
}

/// A template may stand in a header that comes before every reference.
std::vector<Token> shim_users(const CodeIndex& code, const References& references) {
  std::vector<Token> users = references.spellings;
  append(users, toolkit_uses(code, "textureReference"));
  for (const Token use : code.find("cuready_live_settings")) {
    const Definition* around = use.file().definition_at(use);
    if (around != nullptr && around->specifiers().has("template")) {
      users.push_back(use);
    }
  }
  return users;
}

}  // namespace

Changes texture_reference(const Context& context) {
  static const Shim shim("cuready_texture.h");
  if (context.target.cuda < Version{12}) {
    return {};
  }
  const References references = find_references(context.code);
  NameSet names;
  ExternReferences externs;
  for (const ReferenceDeclaration& declaration : references.declarations) {
    for (const Token name : declaration.names) {
      names.insert(name.text());
      if (specifiers_of(declaration).find({"extern", extern_macro})) {
        externs.emplace(name.text(), name);
      }
    }
  }
  Changes changes;
  for (const ReferenceDeclaration& declaration : references.declarations) {
    if (declares_storage(declaration) &&
        !specifiers_of(declaration).find({storage_macro, extern_macro}) &&
        !qualifier_of(declaration.type)) {
      changes.push_back(is_method(declaration.type)
                            ? replace_static_member(declaration)
                            : move_to_constant_memory(context.code, declaration, externs));
    }
  }
  append(changes, move_texture_settings(context.code, names));

  NameSet wanted = shim_uses(context, shim).names;
  for (const std::string_view name : shim.names(context.target.cuda)) {
    if (context.code.mentions(name)) {
      wanted.insert(name);
    }
  }
  // A variable may have one of these two names. The users ask for them where they are types.
  wanted.erase("texture");
  wanted.erase("surface");
  append(changes, supply_shim(context, shim, shim_users(context.code, references), Grade::exact,
                              "includes cuready_texture.h", wanted));
  return changes;
}

}  // namespace cuready::port::rules
