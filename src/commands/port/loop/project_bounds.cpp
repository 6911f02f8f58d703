#include "commands/port/loop/project_bounds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apply/files.hpp"
#include "host/home.hpp"
#include "project/disk/installed_toolkit.hpp"
#include "util/path.hpp"

namespace cuready::porting {
namespace {

bool has_match(const HostReader& host, const std::string& folder,
               std::initializer_list<const char*> patterns) {
  return std::ranges::any_of(patterns, [&](const char* pattern) {
    const auto found = host.ask(FindFiles{folder, pattern});
    return found && !found->empty();
  });
}

/// A CI job may put its home inside the project, and a project may ship a .bashrc.
bool is_a_home_or_above(const HostReader& host, const std::string& folder) {
  const std::string home = real_path_of(host, home_of(host.facts()));
  if (folder == home || folder == path::parent(folder)) {
    return true;
  }
  const bool looks_like_one =
      (!home.empty() && path::is_within(home, folder)) || folder == "/home" ||
      has_match(host, folder, {".bash_history", ".bashrc", ".profile", ".zshrc", "NTUSER.DAT"});
  return looks_like_one &&
         !has_match(host, folder,
                    {".git", "*akefile", "CMakeLists.txt", "setup.py", "*.sln", "*.cu"});
}

}  // namespace

Result<void> check_is_a_project(const HostReader& host, const std::string& root) {
  const std::string folder = real_path_of(host, root);
  if (is_a_home_or_above(host, folder)) {
    return failure(ErrorKind::usage,
                   fmt::format("{} is a home folder or holds one, and port would rewrite every "
                               "project in it; name one project's folder",
                               root));
  }
  if (const auto toolkit = project::toolkit_around(host, folder)) {
    return failure(ErrorKind::usage,
                   fmt::format("{} belongs to the CUDA toolkit in {}, which port never edits; copy "
                               "what you need to a folder of your own, and port that",
                               root, *toolkit));
  }
  return {};
}

}  // namespace cuready::porting
