#include "commands/check/check.hpp"

#include "commands/check/command.hpp"
#include "commands/check/install.hpp"
#include "commands/check/report/report.hpp"
#include "commands/common/on_option.hpp"
#include "commands/common/shared_options.hpp"
#include "toolchain/report.hpp"

namespace cuready::cli {
namespace {

class CheckCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.flag("--install", install_, "If no toolchain here fits, install one, without root");
    options.flag("--dry-run", dry_run_, "With --install, only show what would be installed");
    options.flag("--require-gpu", require_gpu_, "Fail on a machine that has no NVIDIA GPU");
    toolchain_options(options, request_);
    on_.declare(options);
    options.example("cuready check --install");
    options.example("cuready check --cuda 12 --arch sm_53");
  }

  Result<Report> run(Context& context) override {
    if (dry_run_ && !install_) {
      return failure(ErrorKind::usage, "--dry-run goes with --install");
    }
    auto report = on_.run(context, request_, [&](Host& machine, const ToolchainRequest& request) {
      if (dry_run_) {
        return preview_install(machine, request, context);
      }
      return install_ ? run_with_install(machine, request, context)
                      : run_as_it_is(machine, request, context);
    });
    if (report && !report->fields.contains("result")) {
      report->fields["result"] = "fail";  // The target was not reached.
    }
    return report;
  }

 private:
  Result<Report> run_as_it_is(Host& machine, const ToolchainRequest& request,
                              Context& context) const {
    const auto preparation = prepare(machine, machine.facts().working_directory, request);
    if (!preparation) {
      return failure(preparation.error());
    }
    return check_report(check_machine(machine, context.console, *preparation, require_gpu_),
                        context.style);
  }

  static Result<Report> preview_install(Host& machine, const ToolchainRequest& request,
                                        Context& context) {
    return preview_install_for_check(machine, context.console, machine.facts().working_directory,
                                     request)
        .map([&](const Installation& installation) {
          Report report = installation_report(installation, context.style, context.subject.on);
          report.fields["result"] = nullptr;
          return report;
        });
  }

  Result<Report> run_with_install(Host& machine, const ToolchainRequest& request,
                                  Context& context) const {
    const auto result = install_and_check(machine, context.console,
                                          machine.facts().working_directory, request, require_gpu_);
    return result.map([&](const CheckAfterInstall& done) {
      return with_installed_parts(check_report(done.check, context.style), done.installation);
    });
  }

  ToolchainRequest request_;
  OnOption on_;
  bool install_ = false;
  bool dry_run_ = false;
  bool require_gpu_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_check() {
  return std::make_unique<CheckCommand>();
}

}  // namespace cuready::cli
