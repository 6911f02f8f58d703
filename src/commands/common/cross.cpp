#include "commands/common/cross.hpp"

#include <fmt/format.h>

#include <functional>

#include "build/report.hpp"
#include "commands/common/on_target.hpp"
#include "commands/common/shared_options.hpp"
#include "remote/cross/run.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

using AfterCrossBuild =
    std::function<Result<Report>(remote::ShellHost& board, const CrossBuild& build)>;

Json cross_fields(const Target& board, const CrossBuild& build) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"target", board.name},
          {"toolchain_file", or_null(build.toolchain_file)},
          {"sysroot", or_null(build.sysroot)},
          {"sent", build.deployment.programs}};
}

/// Unlike under --on, a finding here is mostly about this machine, and its fix is to be run here.
Result<Report> with_cross_build(Context& context, const Target& target, const BuildRequest& request,
                                const AfterCrossBuild& next) {
  aim_at_project(context, request);
  return work_with_target(context, target, [&](remote::ShellHost& board) {
    return cross_build(context.host, board, context.console, target.name, request)
        .and_then([&](const CrossBuild& build) {
          return next(board, build).map([&](Report made) {
            made.fields["cross"] = cross_fields(target, build);
            return made;
          });
        });
  });
}

}  // namespace

void CrossOption::declare(Options& options) {
  const auto read = [this](const std::string& text) {
    text_ = text;
    return expect_value(!text.empty(), text, "a target");
  };
  options.option("--cross TARGET", read,
                 "Compile here for an aarch64 board, and send it the result");
}

Result<Target> CrossOption::resolve(const HostReader& local) const {
  if (workspace_->on().is_given() || workspace_->fetches() || workspace_->is_dry_run()) {
    return failure(ErrorKind::usage, "--cross does not go with --on, --fetch or --dry-run");
  }
  return workspace_->on().resolve(local, text_);
}

Result<Report> CrossOption::build(Context& context, const BuildRequest& request) const {
  const auto report_of = [&](const Host& /*board*/, const CrossBuild& made) {
    Report report =
        build_report(made.result, context.host.facts().working_directory, context.style);
    for (const std::string& program : made.deployment.programs) {
      report.closing += fmt::format("{} Sent to {}: {}\n", context.style.mark(Mark::good), text_,
                                    printable(program));
    }
    return report;
  };
  return resolve(context.host).and_then([&](const Target& target) {
    return with_cross_build(context, target, request, report_of);
  });
}

Result<Report> CrossOption::run(Context& context, const RunRequest& request) const {
  const auto run_there = [&](remote::ShellHost& board, const CrossBuild& made) {
    return run_cross_built(context.host, board, context.console, made, request).map(run_report);
  };
  return resolve(context.host).and_then([&](const Target& target) {
    return with_cross_build(context, target, build_request_of(request), run_there);
  });
}

}  // namespace cuready::cli
