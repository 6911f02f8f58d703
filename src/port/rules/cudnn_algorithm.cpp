#include "port/code/target_macros.hpp"
#include "port/rules/pasted_names.hpp"
#include "port/rules/rules.hpp"
#include "port/shim/supply.hpp"

namespace cuready::port::rules {

Changes cudnn_algorithm(const Context& context) {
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
