#include "project/disk/survey.hpp"

#include <algorithm>

#include "project/scan.hpp"
#include "util/path.hpp"

namespace cuready {

Result<ProjectNeeds> survey_project(const HostReader& host, const std::string& directory) {
  const auto files = host.ask(ListTree{
      .root = directory, .skipped = {".*", "CMakeFiles", "node_modules", "site-packages"}});
  if (!files) {
    return failure(files.error());
  }
  std::vector<std::string> build_trees;
  for (const FileInfo& file : *files) {
    if (path::file_name(file.path) == "CMakeCache.txt" && path::parent(file.path) != directory) {
      build_trees.push_back(path::parent(file.path));
    }
  }
  std::vector<ReadFile> reads;
  for (const FileInfo& file : *files) {
    const auto holds = [&](const std::string& tree) { return path::is_within(file.path, tree); };
    if (tells_project_needs(file.path) && std::ranges::none_of(build_trees, holds)) {
      reads.push_back({.path = file.path, .limit = std::uint64_t{4} << 20U});
    }
  }
  ProjectNeeds needs;
  const auto texts = host.ask_each(reads);
  for (std::size_t i = 0; i < reads.size(); ++i) {
    if (texts[i]) {
      scan_project_file(path::relative_to(reads[i].path, directory), *texts[i], needs);
    }
  }
  return needs;
}

}  // namespace cuready
