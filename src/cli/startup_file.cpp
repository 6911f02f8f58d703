#include "cli/startup_file.hpp"

#include <fmt/format.h>

#include "apply/apply.hpp"
#include "util/path.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"
#include "workflow/persist_environment.hpp"

namespace cuready::cli {
namespace {

Result<void> confirm_startup_change(Context& context, const std::string& preview) {
  if (context.yes) {
    return {};
  }
  if (!context.console.is_terminal(Channel::in)) {
    return failure(ErrorKind::usage,
                   "this changes your shell's start-up file, and there is no terminal to ask "
                   "on; add --yes, or see the change with --dry-run");
  }
  context.console.progress(preview);
  if (!context.console.confirm("Write it?")) {
    return failure(ErrorKind::failed, "nothing was changed, as you chose");
  }
  return {};
}

}  // namespace

Result<Report> persist_environment(Context& context, const Plan& plan, bool dry_run) {
  if (plan.changes.empty()) {
    return Report{.body = "The start-up file has this toolchain already.\n",
                  .fields = {{"changed", false}}};
  }
  const FileChange& change = plan.changes.front();
  const std::string file = path::join(plan.root, change.path);
  const std::string preview =
      printable(fmt::format("This block goes in {}:\n\n{}", file, persisted_block(change)));
  Report report{.body = preview, .fields = {{"changed", !dry_run}, {"file", file}}};
  if (dry_run) {
    return report;
  }
  report.body = printable(fmt::format(
      "Wrote cuready's block in {}, for new shells.\nTo take it back: cuready undo {}\n", file,
      shell_quote(plan.root)));
  return confirm_startup_change(context, preview)
      .and_then([&] { return apply_plan(context.host, plan); })
      .map([&](const JournalId&) { return report; });
}

}  // namespace cuready::cli
