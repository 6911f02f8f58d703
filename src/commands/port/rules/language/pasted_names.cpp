#include "commands/port/rules/language/pasted_names.hpp"

#include <algorithm>
#include <optional>

#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {
namespace {

/// The result of the `##` chain that starts at `prefix`, for one call of its macro.
std::optional<PastedName> paste_for_call(const Definition& macro, Token prefix, Token call) {
  const std::vector<Token> parameters = macro.parameter_names();
  const std::vector<TokenSpan> given = arguments(call_opener(call));
  PastedName pasted{.name = std::string(prefix.text()), .macro = &macro};
  for (Token part = prefix; part.next().is("##");) {
    part = part.next().next();
    pasted.chain = {prefix, part.next()};
    const auto parameter = std::ranges::find(parameters, part.text(), &Token::text);
    const auto position = static_cast<std::size_t>(parameter - parameters.begin());
    if (parameter == parameters.end()) {
      pasted.name += part.text();
    } else if (position < given.size()) {
      pasted.argument = given[position].first();
      pasted.name += pasted.argument.text();
    }
  }
  return pasted.argument ? std::optional(pasted) : std::nullopt;
}

void add_pasted_names(const CodeIndex& code, const Definition& macro, Token prefix,
                      std::vector<PastedName>& names) {
  for (const Token call : code.find(macro.name.text())) {
    if (auto pasted = is_declared_here(call) ? std::nullopt : paste_for_call(macro, prefix, call)) {
      names.push_back(std::move(*pasted));
    }
  }
}

}  // namespace

std::vector<PastedName> pasted_names(const CodeIndex& code,
                                     std::initializer_list<std::string_view> starts) {
  std::vector<PastedName> names;
  for (const std::string_view start : starts) {
    for (const Token prefix : code.find(start)) {
      const Definition* macro = prefix.next().is("##") && !prefix.previous().is("##")
                                    ? prefix.file().definition_at(prefix)
                                    : nullptr;
      if (macro != nullptr) {
        add_pasted_names(code, *macro, prefix, names);
      }
    }
  }
  return names;
}

std::vector<PastedName> pasted_names(const CodeIndex& code) {
  return pasted_names(code, {"cu", "cuda", "cudaThread", "cudaBind", "cudaBindTexture", "cublas",
                             "cusparse", "cudnn", "tex"});
}

std::vector<Token> calls_of(const CodeIndex& code, std::span<const PastedName> pasted,
                            std::string_view name) {
  std::vector<Token> calls = toolkit_uses(code, name);
  for (const PastedName& each : pasted) {
    if (each.name == name && each.ends_in_argument()) {
      add_once(calls, each.argument);
    }
  }
  return calls;
}

ShimUses shim_uses(const RuleContext& context, const Shim& shim) {
  const NameSet provided = shim.names(context.target.cuda);
  ShimUses uses{.tokens = uses_of(context.code, provided)};
  for (const Token token : uses.tokens) {
    uses.names.insert(token.text());
  }
  for (const PastedName& pasted : pasted_names(context.code)) {
    const auto name = provided.find(pasted.name);
    if (name != provided.end() && !project_defines(context.code, *name)) {
      uses.tokens.push_back(pasted.argument);
      uses.names.insert(*name);
    }
  }
  return uses;
}

}  // namespace cuready::port::rules
