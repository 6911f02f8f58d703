#pragma once

#include <string>

#include "build/run_project.hpp"
#include "commands/common/workspace_option.hpp"

namespace cuready::cli {

/// `--cross TARGET`, and what `build` and `run` do under it.
class CrossOption {
 public:
  /// `workspace` has the command's other options about where to work, and must outlive this.
  explicit CrossOption(const WorkspaceOptions& workspace) : workspace_(&workspace) {}

  void declare(Options& options);
  [[nodiscard]] bool is_given() const { return !text_.empty(); }

  Result<Report> build(Context& context, const BuildRequest& request) const;
  Result<Report> run(Context& context, const RunRequest& request) const;

 private:
  [[nodiscard]] Result<Target> resolve(const HostReader& local) const;

  const WorkspaceOptions* workspace_;
  std::string text_;
};

}  // namespace cuready::cli
