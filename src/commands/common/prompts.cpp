#include "commands/common/prompts.hpp"

#include <fmt/format.h>

namespace cuready::cli {

Result<void> confirm_change(Context& context, std::string_view subject,
                            const std::string& preview) {
  if (context.yes) {
    return {};
  }
  if (!context.console.is_terminal(Channel::in)) {
    return failure(ErrorKind::usage,
                   fmt::format("this changes {}, and there is no terminal to ask on; add --yes, or "
                               "see the change with --dry-run",
                               subject));
  }
  context.console.progress(preview);
  if (!context.console.confirm("Write it?")) {
    return failure(ErrorKind::failed, "nothing was changed, as you chose");
  }
  return {};
}

}  // namespace cuready::cli
