#include "port/code/edits.hpp"
#include "port/rules/rules.hpp"
#include "port/rules/toolkit_names.hpp"

namespace cuready::port::rules {

Changes device_synchronize(const Context& context) {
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
