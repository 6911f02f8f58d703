// From sm_90 on no kernel can wait for those that it launched, and the limit on how deep such waits
// may nest is refused. Programs that never wait there set it too.

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {

Changes sync_depth(const RuleContext& context) {
  constexpr std::string_view wrapper = "cuready_optional_limit";
  Changes changes;
  // Whatever the target, its PTX may run on such a GPU.
  if (context.target.cuda < Version{11, 8}) {
    return changes;
  }
  for (const Token limit : toolkit_uses(context.code, "cudaLimitDevRuntimeSyncDepth")) {
    const Token call = limit.enclosing().previous();
    const Token first = call.previous().is("::") ? call.previous() : call;
    if (call.is("cudaDeviceSetLimit") && !first.previous().previous().is(wrapper)) {
      changes.push_back(change_at(
          call, Grade::exact,
          "from sm_90 on this limit is refused, and nothing needs it; the refusal is ignored",
          {insert_before(first, std::string(wrapper) + "("),
           insert_after(limit.enclosing().partner(), ")")}));
    }
  }
  append(changes, supply_runtime_shim(context, {wrapper}));
  return changes;
}

}  // namespace cuready::port::rules
