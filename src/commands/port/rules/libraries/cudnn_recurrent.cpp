// cuDNN's recurrent interface before version 8, which described each step by a tensor of its own.

#include "commands/port/rules/language/pasted_names.hpp"
#include "commands/port/rules/rules.hpp"
#include "commands/port/shim/supply.hpp"
#include "commands/port/syntax/target_macros.hpp"

namespace cuready::port::rules {

Changes cudnn_recurrent(const RuleContext& context) {
  static const Shim shim("cuready_cudnn_rnn.h");
  if (likely_cudnn(context.target) < Version{9}) {
    return {};
  }
  const ShimUses uses = shim_uses(context, shim);
  return supply_shim(context, shim, uses.tokens, Grade::review,
                     "cuDNN 9 removed these recurrent calls, which are made through their "
                     "successors; assumes that saved weights are placed by asking cuDNN where "
                     "each matrix lies",
                     uses.names);
}

}  // namespace cuready::port::rules
