#include "observe/profile.hpp"

#include <algorithm>

#include "commands/common/output_file.hpp"
#include "commands/common/shared_options.hpp"
#include "commands/common/workspace_option.hpp"
#include "commands/profile/command.hpp"
#include "commands/profile/report/report.hpp"
#include "commands/profile/report/trace.hpp"
#include "host/folders.hpp"
#include "util/path.hpp"

namespace cuready::cli {
namespace {

class ProfileCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    trace_.declare(options, "--trace F", "Write a timeline that ui.perfetto.dev opens");
    toolchain_options(options, toolchain_);
    workspace_.declare(options);
    options.trailing(command_, "The program to profile, and its arguments");
    options.example("cuready profile -- ./sort 100000");
    options.example("cuready profile --trace trace.json -- python3 train.py");
  }

  Result<Report> run(Context& context) override {
    if (command_.empty()) {
      return failure(ErrorKind::usage, "name a program after --, as in `cuready profile -- ./app`");
    }
    if (auto checked = trace_.check(context.host); !checked) {
      return failure(checked.error());
    }
    if (workspace_.on().is_given() && !workspace_.fetches() && !needs_files_here(context.host)) {
      return workspace_.on().run(context, toolchain_,
                                 [&](Host& host, const ToolchainRequest& toolchain) {
                                   return run_on(host, toolchain, context);
                                 });
    }
    const ProjectTask task{.build = {.command = command_, .toolchain = toolchain_},
                           .words = command_,
                           .runs_in_place = true};
    return workspace_.run(context, task, [&](const Workspace& workspace) {
      return run_on(workspace.machine, workspace.toolchain, context).map([](Report report) {
        return WorkResult{.report = std::move(report)};
      });
    });
  }

 private:
  /// Otherwise the program is the target's own, and nothing is sent.
  [[nodiscard]] bool needs_files_here(const HostReader& local) const {
    const auto names_a_file = [&](const std::string& word) {
      return !word.empty() && !path::is_absolute(word) &&
             local.ask(StatFile{absolute_path(local.facts(), word)});
    };
    return build::find_project(local, ".", {}) || std::ranges::any_of(command_, names_a_file);
  }

  Result<Report> run_on(Host& host, const ToolchainRequest& toolchain, Context& context) const {
    return prepare(host, host.facts().working_directory, toolchain)
        .and_then([&](const Preparation& preparation) {
          return profile_command(host, context.console, preparation, request_for(context));
        })
        .map([&](const ProfileResult& result) { return report_on(result, context); });
  }

  ProfileRequest request_for(Context& context) const {
    ProfileRequest request{
        .command = command_, .streams = {.input = true}, .wants_spans = trace_.is_wanted()};
    if (context.json) {
      request.streams.out = [&context](std::string_view bytes) {
        context.console.write(Channel::err, bytes);
      };
    }
    return request;
  }

  Report report_on(const ProfileResult& result, Context& context) const {
    Report report{.findings = result.findings};
    if (!result.run) {
      return report;
    }
    const Profile& profile = result.run->profile;
    report.body = "\n" + render_profile(profile, context.style);
    report.exit_status = result.run->outcome.shell_status();
    report.fields = profile_fields(profile);
    report.fields["exit_status"] = *report.exit_status;
    if (!result.run->outcome.succeeded()) {
      report.closing = "The program " + result.run->outcome.describe() + ".\n";
    }
    trace_.write(context, [&] { return render_trace(profile); }, report);
    return report;
  }

  OutputFile trace_;
  ToolchainRequest toolchain_;
  WorkspaceOptions workspace_;
  std::vector<std::string> command_;
};

}  // namespace

std::unique_ptr<Subcommand> make_profile() {
  return std::make_unique<ProfileCommand>();
}

}  // namespace cuready::cli
