#include "workflow/check.hpp"

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "report/check_report.hpp"
#include "report/toolchains.hpp"
#include "workflow/check_install.hpp"

namespace cuready::cli {
namespace {

class CheckCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.flag("--install", install_, "If no toolchain here fits, install one, without root");
    options.flag("--require-gpu", require_gpu_, "Fail on a machine that has no NVIDIA GPU");
    toolchain_options(options, request_);
    options.example("cuready check --install");
    options.example("cuready check --cuda 12 --arch sm_53");
  }

  Result<Report> run(Context& context) override {
    if (install_) {
      return run_with_install(context);
    }
    const auto preparation =
        prepare(context.host, context.host.facts().working_directory, request_);
    if (!preparation) {
      return failure(preparation.error());
    }
    return check_report(check_machine(context.host, context.console, *preparation, require_gpu_),
                        context.style);
  }

 private:
  Result<Report> run_with_install(Context& context) const {
    const auto result =
        install_and_check(context.host, context.console, context.host.facts().working_directory,
                          request_, require_gpu_);
    return result.map([&](const CheckAfterInstall& done) {
      return with_installed_parts(check_report(done.check, context.style), done.installation);
    });
  }

  ToolchainRequest request_;
  bool install_ = false;
  bool require_gpu_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_check() {
  return std::make_unique<CheckCommand>();
}

}  // namespace cuready::cli
