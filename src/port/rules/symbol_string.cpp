#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "port/code/edits.hpp"
#include "port/code/syntax.hpp"
#include "port/rules/pasted_names.hpp"
#include "port/rules/rules.hpp"
#include "port/rules/toolkit_names.hpp"

namespace cuready::port::rules {
namespace {

struct SymbolCall {
  std::string_view name;
  std::size_t position;
  /// What the symbol needs in front of it.
  std::string_view prefix{};
};

constexpr auto symbol_calls = std::to_array<SymbolCall>({
    {"cudaMemcpyToSymbol", 0},
    {"cudaMemcpyToSymbolAsync", 0},
    {"cudaMemcpyFromSymbol", 1},
    {"cudaMemcpyFromSymbolAsync", 1},
    {"cudaGetSymbolAddress", 1},
    {"cudaGetSymbolSize", 1},
    {"cudaGetTextureReference", 1, "&"},
    {"cudaFuncSetCacheConfig", 0},
    {"cudaFuncGetAttributes", 1},
});

bool declares_device_symbol(Token name) {
  const Span before(statement_start(name), name);
  return !name.in_directive() && !name.enclosing() &&
         before.find({"__constant__", "__device__", "__global__", "texture", "CUREADY_REFERENCE",
                      "CUREADY_EXTERN_REFERENCE"});
}

bool is_visible_from(const CodeIndex& code, Token declaration, Token use) {
  if (&declaration.file() == &use.file()) {
    return declaration.begin() < use.begin() || use.in_directive();
  }
  return code.is_included(declaration.file()) || code.is_included(use.file());
}

/// The literal of `#define NAME "symbol"`, where the argument is NAME.
Token string_macro(const CodeIndex& code, Span argument) {
  const auto macros = code.definitions(argument.text());
  const Span body = macros.size() == 1 && macros[0]->is_macro() ? macros[0]->body : Span();
  return body.size() == 1 && !string_content(body.first()).empty() ? body.first() : Token();
}

/// A `char*` of the function that makes the call.
bool holds_a_name(Token argument) {
  const Definition* function = argument.file().definition_at(argument);
  return function != nullptr && std::ranges::any_of(function->whole, [&](Token token) {
           return token.is(argument.text()) && token.previous().is("*") &&
                  token.previous().previous().is("char");
         });
}

Change name_the_symbol(const CodeIndex& code, Token literal, std::string_view name,
                       const SymbolCall& call) {
  const bool visible = std::ranges::any_of(code.find(name), [&](Token declaration) {
    return declares_device_symbol(declaration) && is_visible_from(code, declaration, literal);
  });
  const std::string problem =
      fmt::format("since CUDA 5, {} fails at run time on a name in a string", call.name);
  if (!visible || literal.file().kind() == FileKind::c || literal.file().kind() == FileKind::cxx) {
    return change_at(literal, Grade::manual,
                     fmt::format("{}; make the call in the .cu file that declares {}, and pass the "
                                 "symbol itself",
                                 problem, name));
  }
  const Definition* function = literal.file().definition_at(literal);
  const bool shadowed = function != nullptr &&
                        std::ranges::any_of(literal.file().find(name),
                                            [&](Token use) { return function->whole.holds(use); });
  return change_at(
      literal, Grade::exact, problem + "; the symbol itself is passed",
      {replace(literal, fmt::format("{}{}{}", call.prefix, shadowed ? "::" : "", name))});
}

}  // namespace

Changes symbol_string(const Context& context) {
  const std::vector<PastedName> pasted = pasted_names(context.code);
  Changes changes;
  for (const SymbolCall& call : symbol_calls) {
    for (const Token use : calls_of(context.code, pasted, call.name)) {
      const std::vector<Span> given = arguments(call_opener(use));
      const Span symbol = call.position < given.size() ? given[call.position] : Span();
      if (symbol.size() == 1 && !string_content(symbol.first()).empty()) {
        changes.push_back(
            name_the_symbol(context.code, symbol.first(), string_content(symbol.first()), call));
      } else if (symbol.size() == 1 && holds_a_name(symbol.first())) {
        changes.push_back(change_at(
            use, Grade::manual,
            fmt::format("since CUDA 5, {} fails at run time on a name in a string, which {} seems "
                        "to hold; pass the symbol itself",
                        call.name, symbol.text())));
      } else if (const Token literal = string_macro(context.code, symbol)) {
        changes.push_back(
            name_the_symbol(context.code, symbol.first(), string_content(literal), call));
      } else if (symbol.size() == 2 && symbol.first().is("#") && call.prefix.empty()) {
        changes.push_back(change_at(use, Grade::exact,
                                    "the macro passes the symbol itself, not its name in a string",
                                    {replace(symbol.first(), "")}));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
