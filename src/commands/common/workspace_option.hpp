#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "build/build_project.hpp"
#include "commands/common/on_option.hpp"

namespace cuready::cli {

/// Where a command finds its project: here, or in the copy that a target has just been sent.
struct Workspace {
  Host& machine;
  Console& console;
  /// The project's path on that machine.
  std::string path;
  /// The options, with the pins of a cuready.toml that lies above what was sent.
  ToolchainRequest toolchain;
};

/// What a command would do with a project.
struct ProjectTask {
  BuildRequest build;
  /// For a command that runs a program, the words after `--`.
  std::optional<std::vector<std::string>> words;
  /// Whether that program runs in the working directory whatever the project is.
  bool runs_in_place = false;
};

/// What a command did in a workspace.
struct WorkResult {
  Report report;
  /// Nothing for a command that builds nothing.
  std::optional<BuildResult> build;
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
  OnOption on_;
  std::vector<std::string> fetch_;
  bool dry_run_ = false;
};

/// Has the commands that are suggested name the project that `request` builds.
void aim_at_project(Context& context, const BuildRequest& request);

}  // namespace cuready::cli
