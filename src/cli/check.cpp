#include "workflow/check.hpp"

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "report/check_report.hpp"

namespace cuready::cli {
namespace {

class CheckCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.flag("--require-gpu", require_gpu_, "Fail on a machine that has no NVIDIA GPU");
    toolchain_options(options, request_);
    options.example("cuready check");
    options.example("cuready check --cuda 12 --arch sm_53");
  }

  Result<Report> run(Context& context) override {
    const auto preparation =
        prepare(context.host, context.host.facts().working_directory, request_);
    if (!preparation) {
      return failure(preparation.error());
    }
    return check_report(check_machine(context.host, context.console, *preparation, require_gpu_),
                        context.style);
  }

 private:
  ToolchainRequest request_;
  bool require_gpu_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_check_command() {
  return std::make_unique<CheckCommand>();
}

}  // namespace cuready::cli
