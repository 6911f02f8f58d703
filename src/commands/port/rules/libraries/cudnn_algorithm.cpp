#include "commands/port/rules/language/pasted_names.hpp"
#include "commands/port/rules/rules.hpp"
#include "commands/port/shim/supply.hpp"
#include "commands/port/syntax/target_macros.hpp"

namespace cuready::port::rules {

Changes cudnn_algorithm(const RuleContext& context) {
  static const Shim shim("cuready_cudnn.h");
  if (likely_cudnn(context.target) < Version{8}) {
    return {};
  }
  const ShimUses uses = shim_uses(context, shim);
  return supply_shim(context, shim, uses.tokens, Grade::review,
                     "cuDNN 8 removed the algorithm getters; the first algorithm that the _v7 "
                     "getters rank within the workspace limit is taken, and may be another one",
                     uses.names);
}

}  // namespace cuready::port::rules
