#include "commands/common/startup_file.hpp"

#include <fmt/format.h>

#include "apply/apply.hpp"
#include "commands/common/prompts.hpp"
#include "host/typed_path.hpp"
#include "toolchain/persist_environment.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::cli {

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
      typed_path(context.host.facts(), plan.root)));
  return confirm_change(context, "your shell's start-up file", preview)
      .and_then([&] { return apply_plan(context.host, plan); })
      .map([&](const JournalId&) { return report; });
}

}  // namespace cuready::cli
