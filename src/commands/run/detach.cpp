#include "commands/run/detach.hpp"

#include <fmt/format.h>

#include "build/invocation.hpp"
#include "build/report.hpp"
#include "remote/jobs/report.hpp"
#include "remote/jobs/start.hpp"

namespace cuready::cli {

Result<WorkResult> run_detached(Context& context, const Target& target, const Workspace& workspace,
                                const BuiltProject& built, const RunRequest& request) {
  auto command = build::choose_invocation(workspace.machine, built.project, built.result.programs,
                                          request.words);
  if (!command) {
    return failure(command.error());
  }
  command->environment = built.environment;
  return remote::start_job(context.host, target, *workspace.remote, *command)
      .map([&](const remote::Job& job) {
        Report report = run_report({.build = built.result, .command = command->words});
        report.exit_status = 0;
        report.remarks_to_stderr = false;
        report.fields["job"] = remote::job_json(job);
        report.closing = fmt::format(
            "{0} {1} job {2} on {3}. It needs this machine no longer.\n"
            "  $ cuready job status {2} {4}\n  $ cuready job wait {2} {4}\n",
            context.style.mark(Mark::good),
            job.state.phase == remote::JobPhase::queued ? "Submitted" : "Started", job.number,
            target.name, context.subject.on);
        return WorkResult{.report = std::move(report), .build = built.result, .is_detached = true};
      });
}

}  // namespace cuready::cli
