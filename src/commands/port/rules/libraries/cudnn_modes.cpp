// Calls of cuDNN 2 to 4 that took a mode, which has since gone or become a descriptor.

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/shim/supply.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/syntax/target_macros.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {
namespace {

constexpr std::string_view activation_maker = "cuready_activation";

/// The shape of the tensor that is added has come to say all that the mode did.
void drop_add_modes(const CodeIndex& code, Changes& changes) {
  constexpr std::size_t with_mode = 8;
  for (const Token call : toolkit_uses(code, "cudnnAddTensor")) {
    const std::vector<TokenSpan> given = arguments(call_opener(call));
    if (given.size() == with_mode && given[1].size() == 1) {
      changes.push_back(change_at(call, Grade::exact, "cudnnAddTensor no longer takes a mode",
                                  {replace(TokenSpan(given[0].stop(), given[1].stop()), "")}));
    }
  }
}

bool is_activation_mode(const CodeIndex& code, TokenSpan argument) {
  return argument.text().starts_with("CUDNN_ACTIVATION_") ||
         (!argument.has(activation_maker) && !code.mentions("cudnnCreateActivationDescriptor") &&
          code.mentions("cudnnActivationMode_t"));
}

void describe_activations(const CodeIndex& code, Changes& changes) {
  for (const Token call : uses_of(code, {"cudnnActivationForward", "cudnnActivationBackward"})) {
    const std::vector<TokenSpan> given = arguments(call_opener(call));
    if (given.size() > 1 && is_activation_mode(code, given[1])) {
      changes.push_back(
          change_at(call, Grade::exact, "an activation is now given by a descriptor",
                    {insert_before(given[1].first(), std::string(activation_maker) + '('),
                     insert_after(given[1].last(), ")")}));
    }
  }
}

}  // namespace

Changes cudnn_modes(const RuleContext& context) {
  static const Shim shim("cuready_cudnn_activation.h");
  Changes changes;
  if (likely_cudnn(context.target) >= Version{5}) {
    drop_add_modes(context.code, changes);
    describe_activations(context.code, changes);
    append(changes, supply_shim(context, shim, toolkit_uses(context.code, activation_maker),
                                Grade::exact, "includes " + shim.file_name()));
  }
  return changes;
}

}  // namespace cuready::port::rules
