#include "commands/verify/command.hpp"

#include "commands/common/retarget_option.hpp"
#include "commands/common/shared_options.hpp"
#include "commands/common/verify_options.hpp"
#include "commands/common/workspace_option.hpp"
#include "verification/report.hpp"

namespace cuready::cli {
namespace {

class VerifyCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("[PATH]", request_.build.path,
                     "A project's directory or a .cu file (default: .)");
    options.text_option(
        "--against OLD", against_,
        "An old source tree or program to compare with (default: the tree before `port`)");
    verify_options(options, request_);
    options.flag("--no-sanitizer", skips_sanitizer_, "Do not run compute-sanitizer");
    options.text_option("--build CMD", build_line_,
                        "The command that builds the project, as one word");
    toolchain_options(options, request_.build.toolchain);
    retarget_option(options, request_.build.toolchain);
    workspace_.declare(options);
    options.trailing(request_.words, "The program and its arguments, or its arguments alone");
    options.example("cuready verify -- ./app input.txt");
    options.example("cuready verify --against ../original --on server -- ./app");
    options.example("cuready verify --test -- python3 test_kernels.py");
  }

  Result<Report> run(Context& context) override {
    request_.uses_sanitizer = !skips_sanitizer_;
    request_.build.command = words_of_line(context.host.facts(), build_line_);
    if (auto found = find_old_version(context.host); !found) {
      return failure(found.error());
    }
    request_.input = verification::read_piped_input(context.host, context.console);
    ProjectTask task{.build = request_.build, .words = request_.words};
    // A folder with nothing to build is sent as one that the command itself builds.
    if (!build::find_project(context.host, task.build.path, task.build.command)) {
      task.build.command = request_.words;
    }
    return workspace_.run(context, task, [&](const Workspace& workspace) {
      request_.build.path = workspace.path;
      request_.build.toolchain = workspace.toolchain;
      request_.after_build = [&workspace] { workspace.note_build_end(); };
      return verification::verify_project(workspace.machine, workspace.console, request_)
          .map([&](const verification::VerifiedProject& verified) {
            return WorkResult{verification::verification_report(verified, context.style),
                              verified.build};
          });
    });
  }

 private:
  Result<void> find_old_version(const HostReader& local) {
    auto old = verification::find_old_version(local, request_, against_);
    if (!old) {
      return failure(old.error());
    }
    request_.old_version = std::move(*old);
    auto& version = request_.old_version;
    if (!workspace_.on().is_given() || !version ||
        version->kind != verification::OldVersionKind::program) {
      return {};
    }
    return local.ask(ReadFile{version->path, std::uint64_t{1} << 30U}).map([&](std::string bytes) {
      version->program_bytes = std::move(bytes);
    });
  }

  verification::VerifyRequest request_;
  std::string against_;
  std::string build_line_;
  bool skips_sanitizer_ = false;
  WorkspaceOptions workspace_;
};

}  // namespace

std::unique_ptr<Subcommand> make_verify() {
  return std::make_unique<VerifyCommand>();
}

}  // namespace cuready::cli
