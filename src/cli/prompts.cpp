#include "cli/prompts.hpp"

#include <fmt/format.h>

#include "util/path.hpp"
#include "util/powershell.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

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

std::string path_argument(const HostFacts& facts, std::string_view path) {
  if (!facts.is_windows) {
    return printable(shell_quote(path));
  }
  const bool is_plain =
      shell_quote(path) == path && path.find_first_of(",%@") == std::string_view::npos;
  const std::string native = path::to_windows(path);
  return printable(is_plain ? native : powershell_word(native));
}

}  // namespace cuready::cli
