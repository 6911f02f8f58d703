#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "commands/port/rules/language/pasted_names.hpp"
#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/rules/textures/texture_parts.hpp"
#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/shim/supply.hpp"
#include "commands/port/syntax/declarator.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/including.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

constexpr std::string_view storage_macro = "CUREADY_REFERENCE";
constexpr std::string_view extern_macro = "CUREADY_EXTERN_REFERENCE";

/// The type, and the words on either side of it.
TokenSpan specifiers_of(const ReferenceDeclaration& declaration) {
  Token first = declaration.type.first();
  while (first.previous().kind() == TokenKind::string ||
         first.previous().is_any({"static", "extern", "const", "struct", "typename", "::",
                                  "__device__", "__constant__", storage_macro, extern_macro})) {
    first = first.previous();
  }
  Token stop = declaration.type.stop();
  while (stop.is_any({"const", "static"}) && stop.branch() == first.branch()) {
    stop = stop.next();
  }
  return {first, stop};
}

/// Not a parameter, a pointer, or a local variable.
bool declares_storage(const ReferenceDeclaration& declaration) {
  const Token type = declaration.type.first();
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
  const Token owner = TokenSpan(head, brace).find_outer({"struct", "class"}).next();
  const std::string type = declaration.type.one_line();
  if (!owner.is_identifier() || !name.next().is(";") || !specifiers_of(declaration).has("static")) {
    return refuse_reference(name);
  }
  Change change = change_at(
      name, Grade::review,
      fmt::format("CUDA 12 removed references; the member {} is now a function that returns one, "
                  "which assumes C++14 and that only its own class uses it",
                  name.text()),
      {replace(
          TokenSpan(declaration.type.first(), name.next().next()),
          fmt::format("__host__ __device__ {0}& {1}() {{ return cuready_member<{2}, {3}, {0}>; }}",
                      type, name.text(), owner.text(), TokenSpan(brace, name).size()))});
  for (const Token use : name.file().find(name.text())) {
    if (use != name && TokenSpan::inside(brace).holds(use) && is_free_name(use)) {
      change.edits.push_back(insert_after(use, "()"));
    } else if (!use.enclosing().is("(") && use.previous().is("::") &&
               use.file().definition_at(use) == nullptr) {
      change.edits.push_back(erase({statement_start(use), statement_end(use).next()}));
    }
  }
  return change;
}

/// Whether it declares a parameter by value, or a local copy, in a host function or its prototype.
bool is_copied_on_host(const CodeIndex& code, const ReferenceDeclaration& declaration) {
  const Token name = declaration.names.front();
  if (name.in_directive() || name.previous().is_any({"&", "*"}) || declaration.names.size() > 1 ||
      declaration.type.has("surface")) {
    return false;
  }
  const Token opener = name.enclosing();
  const Definition* around = name.file().definition_at(name);
  const bool is_parameter = opener.is("(") && name.next().is_any({",", ")"}) &&
                            (around == nullptr || around->parameters == opener);
  const bool is_local = around != nullptr && around->body.holds(name) && name.next().is("=");
  const TokenSpan head =
      around != nullptr ? around->specifiers() : TokenSpan(statement_start(opener), opener);
  return (is_parameter || is_local) && !find_mark(code, head, SpaceMark::device) &&
         !find_mark(code, head, SpaceMark::global);
}

/// The shim finds the settings by the reference's address, which a copy does not share.
Change refer_to_original(const ReferenceDeclaration& declaration) {
  const Token name = declaration.names.front();
  const bool is_const = specifiers_of(declaration).has("const");
  return change_at(
      name, Grade::review,
      fmt::format("a copy of a texture no longer holds its settings, so {} refers to the "
                  "original; assumes that neither's settings change meanwhile",
                  name.text()),
      {insert_after(name.previous(), is_const ? "&" : " const&")});
}

/// The `extern` declarations of references, by name.
using ExternReferences = std::multimap<std::string_view, Token>;

bool sees_extern(const CodeIndex& code, const ExternReferences& externs, Token name) {
  const auto [first, last] = externs.equal_range(name.text());
  return std::any_of(first, last, [&](const auto& entry) {
    const CodeFile& file = entry.second.file();
    return is_or_includes(code, name.file(), file) ||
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
    const TokenSpan spelt = whole_name(name);
    last = spelt.last();
    followers += is_shared ? fmt::format("; CUREADY_SHARED({})", spelt.one_line()) : "";
    if (has_initial_settings(name)) {
      followers += fmt::format("; CUREADY_INITIAL({}, {})", spelt.one_line(),
                               TokenSpan::inside(spelt.stop()).one_line());
      last = spelt.stop().partner();
      edits.push_back(replace(TokenSpan(spelt.stop(), last.next()), ""));
    }
  }
  if (!followers.empty()) {
    edits.push_back(insert_after(last, followers));
  }
  return edits;
}

std::vector<Edit> mark_storage(const ReferenceDeclaration& declaration, bool is_shared) {
  const TokenSpan specifiers = specifiers_of(declaration);
  if (const Token linkage = specifiers.find({"extern"})) {
    const bool names_language = linkage.next().kind() == TokenKind::string;
    const Token stop = names_language ? linkage.next().next() : linkage.next();
    return {replace(TokenSpan(linkage, stop), std::string(extern_macro))};
  }
  const bool keeps_linkage = specifiers.has("static") || is_shared;
  const TokenSpan before_type(specifiers.first(), declaration.type.first());
  const Token elaborated = before_type.find({"struct", "typename", "::"});
  std::vector<Edit> edits{
      insert_before(elaborated ? elaborated : declaration.type.first(),
                    fmt::format("{}{} ", keeps_linkage ? "" : "static ", storage_macro))};
  for (const Token token : specifiers) {
    if (token.is_any({"const", "__device__", "__constant__"}) && !declaration.type.holds(token)) {
      const bool spaced = token.file().bytes().substr(token.end()).starts_with(' ');
      edits.push_back({token.file().path(), token.begin(), token.end() + (spaced ? 1 : 0), ""});
    }
  }
  return edits;
}

/// A reference was private to its translation unit, unless some file declared it `extern`.
Change move_to_constant_memory(const CodeIndex& code, const ReferenceDeclaration& declaration,
                               const ExternReferences& externs) {
  const Token name = declaration.names.front();
  const TokenSpan specifiers = specifiers_of(declaration);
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

std::vector<Token> shim_users(const CodeIndex& code, const References& references) {
  std::vector<Token> users = references.spellings;
  append(users, uses_of(code, {"textureReference", "surfaceReference"}));
  // The shim must learn of each array that is freed, or a later setting would bind it again.
  for (const Token call : code.mentions("cuready_live_settings")
                              ? uses_of(code, {"cudaFreeArray", "cudaFreeMipmappedArray"})
                              : std::vector<Token>()) {
    if (call.file().kind() != SourceKind::c) {
      users.push_back(call);
    }
  }
  return users;
}

/// Work in the default stream waits for all others, except those that are made not to block. A
/// tree that takes streams and makes none may be given such a one.
bool may_have_unordered_streams(const RuleContext& context) {
  const CodeIndex& code = context.code;
  return code.mentions("cudaStreamNonBlocking") || code.mentions("CU_STREAM_NON_BLOCKING") ||
         code.mentions("cudaStreamCreateWithFlags") ||
         code.mentions("cudaStreamCreateWithPriority") ||
         (code.mentions("cudaStream_t") && !code.mentions("cudaStreamCreate")) ||
         is_pytorch_extension(context);
}

/// `cudaBindTexture<float, 1, mode>(...)`. The shim's functions are no templates.
Changes drop_template_arguments(const CodeIndex& code) {
  Changes changes;
  for (const Token call :
       uses_of(code, {"cudaBindTexture", "cudaBindTexture2D", "cudaBindTextureToArray",
                      "cudaBindSurfaceToArray", "cudaUnbindTexture"})) {
    if (const Token opener = after_angles(call.next()); opener.is("(")) {
      changes.push_back(change_at(call, Grade::exact, "the reference gives these arguments",
                                  {replace(TokenSpan(call.next(), opener), "")}));
    }
  }
  return changes;
}

/// The shim is C++.
Changes refuse_in_c(std::vector<Token>& users) {
  Changes changes;
  std::set<const CodeFile*> told;
  for (const Token user : users) {
    if (user.file().kind() == SourceKind::c && told.insert(&user.file()).second) {
      changes.push_back(change_at(user, Grade::manual,
                                  "CUDA 12 removed references, and their stand-in needs C++; bind "
                                  "the texture in the .cu file that declares it"));
    }
  }
  std::erase_if(users, [&](Token user) { return told.contains(&user.file()); });
  return changes;
}

}  // namespace

Changes texture_reference(const RuleContext& context) {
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
        !declaration.names.front().next().is_any({"::", "<"})) {
      changes.push_back(!class_names(declaration.names.front().enclosing()).empty()
                            ? replace_static_member(declaration)
                            : move_to_constant_memory(context.code, declaration, externs));
    } else if (is_copied_on_host(context.code, declaration)) {
      changes.push_back(refer_to_original(declaration));
    }
  }
  std::vector<Token> users = shim_users(context.code, references);
  append(changes, move_texture_settings(context.code, names, users));
  append(changes, drop_template_arguments(context.code));
  append(changes, refuse_in_c(users));
  append(users, settings_without_shim(context.code, users));

  NameSet wanted = shim_uses(context, shim).names;
  for (const std::string_view name : shim.names(context.target.cuda)) {
    if (context.code.mentions(name)) {
      wanted.insert(name);
    }
  }
  // A variable may have one of these two names. The users ask for them where they are types.
  wanted.erase("texture");
  wanted.erase("surface");
  if (may_have_unordered_streams(context)) {
    wanted.insert("CUREADY_UNORDERED_STREAMS");
  }
  const bool is_full = has_kind(context.diagnostics, kinds::constant_memory_full);
  if (is_full) {
    wanted.insert("CUREADY_NO_CONSTANT_MEMORY");
  }
  const std::string message =
      is_full ? "cuready_texture.h keeps the handles in global memory, as constant memory is full"
              : "includes cuready_texture.h";
  append(changes, supply_shim(context, shim, users, Grade::exact, message, wanted));
  return changes;
}

}  // namespace cuready::port::rules
