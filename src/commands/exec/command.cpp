#include <fmt/format.h>

#include "commands/common/retarget_option.hpp"
#include "commands/common/shared_options.hpp"
#include "commands/exec/command.hpp"
#include "compat/causes.hpp"
#include "diagnosis/report.hpp"
#include "toolchain/environment.hpp"
#include "toolchain/prepare.hpp"
#include "toolchain/report.hpp"

namespace cuready::cli {
namespace {

class ExecCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    toolchain_options(options, request_);
    retarget_option(options, request_);
    options.trailing(words_, "The command and its arguments, run without a shell");
    options.example("cuready exec -- make -j8");
    options.example("cuready exec --cuda 12.9 --arch sm_61 -- pip install --no-build-isolation .");
  }

  Result<Report> run(Context& context) override {
    if (words_.empty()) {
      return failure(ErrorKind::usage,
                     "exec needs a command after --, as in `cuready exec -- make`");
    }
    context.subject.toolchain = request_;
    Host& host = context.host;
    const auto found = prepare(host, host.facts().working_directory, request_);
    if (!found) {
      return failure(found.error());
    }
    const ToolchainChoice& choice = found->choice;
    if (!choice.toolchain) {
      return Report{.findings = choice.findings, .remarks_to_stderr = true};
    }
    return toolchain_environment(host, *choice.toolchain)
        .map(
            [&](const EnvironmentChanges& changes) { return run_under(context, changes, choice); });
  }

 private:
  Report run_under(Context& context, const EnvironmentChanges& changes,
                   const ToolchainChoice& choice) const {
    Streams streams{.input = true};
    if (context.json) {
      streams.out = [&](std::string_view bytes) { context.console.write(Channel::err, bytes); };
    }
    const Outcome outcome = context.host.run({.words = words_, .environment = changes}, streams);
    Report report{.findings = choice.findings,
                  .fields = {{"toolchain", json_of(choice.toolchain)},
                             {"exit_status", outcome.shell_status()}},
                  .exit_status = outcome.shell_status(),
                  .remarks_to_stderr = true};
    if (outcome.ending == Ending::not_started) {
      const std::string message = fmt::format("cannot run {}: {}", words_.front(), outcome.err);
      report.findings = {finding_from({.kind = ErrorKind::failed, .message = message})};
    }
    return report;
  }

  ToolchainRequest request_;
  std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<Subcommand> make_exec() {
  return std::make_unique<ExecCommand>();
}

}  // namespace cuready::cli
