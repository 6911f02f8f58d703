#include "commands/common/startup_file.hpp"

#include <fmt/format.h>

#include "apply/apply.hpp"
#include "commands/common/prompts.hpp"
#include "host/typed_path.hpp"
#include "toolchain/persist_environment.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::cli {

Result<StartupChange> persist_environment(Context& context, const Plan& plan, bool dry_run) {
  if (plan.changes.empty()) {
    return StartupChange();
  }
  StartupChange change{.file = path::join(plan.root, plan.changes.front().path),
                       .block = persisted_block(plan.changes.front())};
  if (dry_run) {
    return change;
  }
  return confirm_change(context, "your shell's start-up file",
                        startup_change_text(change, context.host.facts()))
      .and_then([&] { return apply_plan(context.host, plan); })
      .map([&](const JournalId& /*entry*/) {
        change.written = true;
        return change;
      });
}

std::string startup_change_text(const StartupChange& change, const HostFacts& facts) {
  if (change.file.empty()) {
    return "The start-up file has this toolchain already.\n";
  }
  // Windows PowerShell's default policy runs no script, and so no profile.
  const std::string_view policy =
      contains(change.file, "WindowsPowerShell")
          ? "Windows PowerShell reads it only once scripts are allowed: "
            "Set-ExecutionPolicy -Scope CurrentUser RemoteSigned\n"
          : "";
  return printable(change.written
                       ? fmt::format("Wrote cuready's block in {}, for new shells.\n{}To take it "
                                     "back: cuready undo {}\n",
                                     change.file, policy, typed_path(facts, change.file))
                       : fmt::format("This block goes in {}:\n\n{}", change.file, change.block));
}

}  // namespace cuready::cli
