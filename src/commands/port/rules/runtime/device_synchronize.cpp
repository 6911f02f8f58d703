#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/syntax/edits.hpp"

namespace cuready::port::rules {

Changes device_synchronize(const RuleContext& context) {
  Changes changes;
  if (context.target.cuda < Version{12}) {
    return changes;
  }
  for (const Token use : toolkit_uses(context.code, "cudaDeviceSynchronize")) {
    if (is_device_only(use)) {
      changes.push_back(change_at(
          use, Grade::manual,
          "since CUDA 12 a kernel cannot wait for the kernels that it launched, and no local edit "
          "keeps the behaviour; move what follows into a kernel launched in cudaStreamTailLaunch, "
          "or drop the call if nothing here reads their results"));
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
