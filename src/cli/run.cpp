#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "report/build.hpp"
#include "workflow/run_project.hpp"

namespace cuready::cli {
namespace {

class RunCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("[PATH]", request_.path, "A project's directory or a .cu file (default: .)");
    toolchain_options(options, request_.toolchain);
    options.trailing(request_.words, "The program and its arguments, or its arguments alone");
    options.example("cuready run kernel.cu");
    options.example("cuready run kernel.cu -- 1000000");
    options.example("cuready run -- app --size 4096");
  }

  Result<Report> run(Context& context) override {
    request_.out = context.json ? Channel::err : Channel::out;
    return run_project(context.host, context.console, request_).map(run_report);
  }

 private:
  RunRequest request_;
};

}  // namespace

std::unique_ptr<Subcommand> make_run() {
  return std::make_unique<RunCommand>();
}

}  // namespace cuready::cli
