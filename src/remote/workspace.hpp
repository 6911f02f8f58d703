#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "build/build_project.hpp"
#include "host/remote/shell_host.hpp"
#include "remote/fetch.hpp"
#include "remote/local_paths.hpp"
#include "remote/sync_result.hpp"

namespace cuready {

/// What a command would do with a project.
struct ProjectTask {
  BuildRequest build;
  /// For a command that runs a program, the words after `--`.
  std::optional<std::vector<std::string>> words;
  /// Whether that program runs in the working directory whatever the project is.
  bool runs_in_place = false;
};

namespace remote {

/// All that is settled on this machine before a target is reached. Paths are local.
struct Upload {
  build::Project project;
  ProjectTree tree;
  /// What names the project.
  std::string path;
  /// Where the program runs, and so what --fetch is relative to.
  std::string run_directory;
  bool runs_program = false;
  /// What the command line may name.
  std::vector<std::string> named;
  std::vector<std::string> fetch_patterns;
  ProjectConfig config;
};

/// `fetch` holds what each --fetch was given.
Result<Upload> plan_upload(const HostReader& local, const ProjectTask& task,
                           const std::vector<std::string>& fetch = {});

/// A copy of a project on a target that is up to date, and that no other command uses meanwhile.
class RemoteWorkspace {
 public:
  /// Sends the project, and makes the counterpart of our working directory that of `machine`. The
  /// arguments must outlive the result.
  static Result<std::unique_ptr<RemoteWorkspace>> open(Host& local, ShellHost& machine,
                                                       Console& console, const Upload& upload);
  RemoteWorkspace(Host& local, ShellHost& machine, Console& console, const Upload& upload,
                  MirrorLease lease, SyncResult sync);

  [[nodiscard]] ShellHost& machine() const { return *machine_; }
  [[nodiscard]] const Mirror& mirror() const { return lease_.mirror; }
  [[nodiscard]] const SyncResult& sync() const { return sync_; }
  /// Shows the target's output with local paths.
  [[nodiscard]] LocalPaths& console() { return paths_; }
  [[nodiscard]] FetchRequest fetch_request() const;
  /// What the patterns of --fetch matched before the build.
  [[nodiscard]] const Manifest& earlier_matches() const { return earlier_; }

  /// To be called when a build has ended, well or not, and before its program starts. Later calls
  /// do nothing.
  void note_build_end();

  /// What the user should know of the files, once the work is done: which were moved aside, and
  /// which the job missed because they stayed here. `build` is nothing if there was none.
  [[nodiscard]] std::vector<Finding> findings(const std::optional<BuildResult>& build,
                                              bool has_failed) const;
  /// Brings back what --fetch names.
  FetchResult fetch(const std::optional<BuildResult>& build);

 private:
  Host* local_;
  ShellHost* machine_;
  const Upload* upload_;
  MirrorLease lease_;
  SyncResult sync_;
  LocalPaths paths_;
  Manifest earlier_;
  bool is_build_noted_ = false;
};

}  // namespace remote
}  // namespace cuready
