#include "build/report.hpp"

#include "build/build_project.hpp"
#include "commands/build/command.hpp"
#include "commands/common/cross.hpp"
#include "commands/common/retarget_option.hpp"
#include "commands/common/shared_options.hpp"
#include "commands/common/workspace_option.hpp"

namespace cuready::cli {
namespace {

class BuildCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("[PATH]", request_.path, "A project's directory or a .cu file (default: .)");
    toolchain_options(options, request_.toolchain);
    retarget_option(options, request_.toolchain);
    workspace_.declare(options);
    workspace_.declare_dry_run(options);
    cross_.declare(options);
    options.trailing(request_.command, "The build command, in place of the project's own");
    options.example("cuready build");
    options.example("cuready build --cuda 12 --arch sm_75 -- make -j8 gpu");
    options.example("cuready build --cross orin");
  }

  Result<Report> run(Context& context) override {
    request_.out = context.json ? Channel::err : Channel::out;
    if (cross_.is_given()) {
      return cross_.build(context, request_);
    }
    return workspace_.run(context, {.build = request_}, [&](const Workspace& workspace) {
      BuildRequest request = request_;
      request.path = workspace.path;
      request.toolchain = workspace.toolchain;
      return build_project(workspace.machine, workspace.console, request)
          .map([&](const auto& built) {
            context.subject.adopt_targets_choice(built.result.toolchain);
            return WorkResult{
                build_report(built.result, workspace.machine.facts().working_directory,
                             context.style),
                built.result};
          });
    });
  }

 private:
  BuildRequest request_;
  WorkspaceOptions workspace_;
  CrossOption cross_{workspace_};
};

}  // namespace

std::unique_ptr<Subcommand> make_build() {
  return std::make_unique<BuildCommand>();
}

}  // namespace cuready::cli
