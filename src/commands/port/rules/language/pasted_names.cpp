#include "commands/port/rules/language/pasted_names.hpp"

#include <algorithm>

#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {

std::vector<PastedName> pasted_names(const CodeIndex& code) {
  return port::pasted_names(code, {"cu", "cuda", "cudaThread", "cudaBind", "cudaBindTexture",
                                   "cublas", "cusparse", "cudnn", "tex"});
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
