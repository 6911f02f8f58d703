#include "commands/run/command.hpp"
#include "build/report.hpp"
#include "build/run_project.hpp"
#include "commands/common/cross.hpp"
#include "commands/common/retarget_option.hpp"
#include "commands/common/shared_options.hpp"
#include "commands/common/workspace_option.hpp"
#include "commands/run/detach.hpp"

namespace cuready::cli {
namespace {

class RunCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("[PATH]", request_.path, "A project's directory or a .cu file (default: .)");
    toolchain_options(options, request_.toolchain);
    retarget_option(options, request_.toolchain);
    workspace_.declare(options);
    workspace_.declare_dry_run(options);
    cross_.declare(options);
    options.flag("--detach", detaches_, "With --on, build, start the program as a job, and return");
    options.trailing(request_.words, "The program and its arguments, or its arguments alone");
    options.example("cuready run kernel.cu");
    options.example("cuready run kernel.cu -- 1000000");
    options.example("cuready run -- app --size 4096");
    options.example("cuready run --on nano --fetch out.png");
    options.example("cuready run --on hpc --detach --fetch results -- --epochs 90");
  }

  Result<Report> run(Context& context) override {
    request_.out = context.json ? Channel::err : Channel::out;
    if (detaches_ && (!workspace_.on().is_given() || cross_.is_given())) {
      return failure(ErrorKind::usage, "--detach needs --on, and does not go with --cross");
    }
    if (cross_.is_given()) {
      return cross_.run(context, request_);
    }
    const ProjectTask task{.build = {.path = request_.path, .toolchain = request_.toolchain},
                           .words = request_.words};
    return workspace_.run(context, task,
                          [&](const Workspace& workspace) { return run_in(workspace, context); });
  }

 private:
  Result<WorkResult> run_in(const Workspace& workspace, Context& context) const {
    RunRequest request = request_;
    request.path = workspace.path;
    request.toolchain = workspace.toolchain;
    const auto built =
        build_project(workspace.machine, workspace.console, build_request_of(request));
    if (!built) {
      return failure(built.error());
    }
    workspace.note_build_end();
    context.subject.adopt_targets_choice(built->result.toolchain);
    if (detaches_ && built->result.succeeded) {
      const OnOption& on = workspace_.on();
      return on.resolve(context.host, on.text()).and_then([&](const Target& target) {
        return run_detached(context, target, workspace, *built, request);
      });
    }
    return run_built(workspace.machine, workspace.console, *built, request)
        .map([](const RunResult& result) { return WorkResult{run_report(result), result.build}; });
  }

  bool detaches_ = false;
  RunRequest request_;
  WorkspaceOptions workspace_;
  CrossOption cross_{workspace_};
};

}  // namespace

std::unique_ptr<Subcommand> make_run() {
  return std::make_unique<RunCommand>();
}

}  // namespace cuready::cli
