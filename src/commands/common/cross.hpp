#pragma once

#include <string>

#include "build/run_project.hpp"
#include "commands/common/project_site.hpp"

namespace cuready::cli {

/// `--cross TARGET`, and what `build` and `run` do under it.
class CrossOption {
 public:
  /// `site` has the command's other options about where to work, and must outlive this.
  explicit CrossOption(const SiteOptions& site) : site_(&site) {}

  void declare(Options& options);
  [[nodiscard]] bool is_given() const { return !text_.empty(); }

  Result<Report> build(Context& context, const BuildRequest& request) const;
  Result<Report> run(Context& context, const RunRequest& request) const;

 private:
  [[nodiscard]] Result<Target> resolve(const HostReader& local) const;

  const SiteOptions* site_;
  std::string text_;
};

}  // namespace cuready::cli
