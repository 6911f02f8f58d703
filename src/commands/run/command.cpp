#include "commands/run/command.hpp"
#include "build/report.hpp"
#include "build/run_project.hpp"
#include "commands/common/cross.hpp"
#include "commands/common/shared_options.hpp"
#include "commands/common/workspace_option.hpp"

namespace cuready::cli {
namespace {

class RunCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("[PATH]", request_.path, "A project's directory or a .cu file (default: .)");
    toolchain_options(options, request_.toolchain);
    workspace_.declare(options);
    workspace_.declare_dry_run(options);
    cross_.declare(options);
    options.trailing(request_.words, "The program and its arguments, or its arguments alone");
    options.example("cuready run kernel.cu");
    options.example("cuready run kernel.cu -- 1000000");
    options.example("cuready run -- app --size 4096");
    options.example("cuready run --on nano --fetch out.png");
  }

  Result<Report> run(Context& context) override {
    request_.out = context.json ? Channel::err : Channel::out;
    if (cross_.is_given()) {
      return cross_.run(context, request_);
    }
    const ProjectTask task{.build = {.path = request_.path, .toolchain = request_.toolchain},
                           .words = request_.words};
    return workspace_.run(context, task, [&](const Workspace& workspace) {
      RunRequest request = request_;
      request.path = workspace.path;
      request.toolchain = workspace.toolchain;
      return run_project(workspace.machine, workspace.console, request)
          .map([&](const RunResult& result) {
            context.subject.adopt_targets_choice(result.build.toolchain);
            return WorkResult{run_report(result), result.build};
          });
    });
  }

 private:
  RunRequest request_;
  WorkspaceOptions workspace_;
  CrossOption cross_{workspace_};
};

}  // namespace

std::unique_ptr<Subcommand> make_run() {
  return std::make_unique<RunCommand>();
}

}  // namespace cuready::cli
