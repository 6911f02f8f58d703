#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "commands/common/on_option.hpp"
#include "remote/workspace.hpp"

namespace cuready::cli {

/// Where a command finds its project: here, or in the copy that a target has just been sent.
struct Workspace {
  Host& machine;
  Console& console;
  /// The project's path on that machine.
  std::string path;
  /// The options, with the pins of a cuready.toml that lies above what was sent.
  ToolchainRequest toolchain;
  /// Null on this machine.
  remote::RemoteWorkspace* remote = nullptr;

  /// A command that builds and then runs calls this in between, so that the files which the build
  /// rewrote are told from those which the program did.
  void note_build_end() const;
};

/// What a command did in a workspace.
struct WorkResult {
  Report report;
  /// Nothing for a command that builds nothing.
  std::optional<BuildResult> build;
  /// Whether the program goes on after the command, so that there is nothing to fetch yet.
  bool is_detached = false;
};

/// The options that decide where a project is built and run: --on, --fetch and --dry-run.
class WorkspaceOptions {
 public:
  using Work = std::function<Result<WorkResult>(const Workspace&)>;

  void declare(Options& options);
  void declare_dry_run(Options& options);

  [[nodiscard]] const OnOption& on() const { return on_; }
  [[nodiscard]] bool fetches() const { return !fetch_.empty(); }
  [[nodiscard]] bool is_dry_run() const { return dry_run_; }

  /// With --on, it sends the project, does `work` there with local paths in what that prints and
  /// finds, and fetches. With --dry-run, it says what would be done instead.
  Result<Report> run(Context& context, const ProjectTask& task, const Work& work) const;

 private:
  Result<Report> run_here(Context& context, const ProjectTask& task, const Work& work) const;

  OnOption on_;
  std::vector<std::string> fetch_;
  bool dry_run_ = false;
};

/// Has the commands that are suggested name the project that `request` builds.
void aim_at_project(Context& context, const BuildRequest& request);

/// Adds what was fetched to `report`. A failure fails a command that had succeeded.
void add_fetched(Report& report, Context& context, remote::FetchResult result);

}  // namespace cuready::cli
