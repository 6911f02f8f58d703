#include "port/code/target_macros.hpp"
#include "port/rules/rules.hpp"
#include "port/rules/toolkit_names.hpp"
#include "port/shim/supply.hpp"

namespace cuready::port::rules {

Changes cudnn_algorithm(const Context& context) {
  static const Shim shim("cuready_cudnn.h");
  if (likely_cudnn(context.target) < Version{8}) {
    return {};
  }
  return supply_shim(context, shim, uses_of(context.code, shim.names(context.target.cuda)),
                     Grade::review,
                     "cuDNN 8 removed the algorithm getters; the first algorithm that the _v7 "
                     "getters rank within the workspace limit is taken, and may be another one");
}

}  // namespace cuready::port::rules
