#include "host/folders.hpp"

#include "host/conventions.hpp"
#include "util/path.hpp"

namespace cuready {

Folders folders_of(const HostFacts& facts) {
  const auto absolute_or = [&](std::string_view name, const std::string& fallback) {
    const std::string value = path_variable(facts, name);
    return path::normalise(path::is_absolute(value) ? value : fallback);
  };
  Folders folders;
  folders.temporary = facts.is_windows
                          ? absolute_or("TEMP", absolute_or("SYSTEMROOT", "C:/Windows") + "/Temp")
                          : absolute_or("TMPDIR", "/tmp");

  std::string home = variable(facts.environment, "CUREADY_HOME");
  if (home.empty() && facts.is_windows) {
    home = absolute_or("LOCALAPPDATA", folders.temporary) + "/cuready";
  }
  if (!home.empty()) {
    folders.data = folders.state = absolute_path(facts, home);
    folders.cache = folders.data + "/cache";
    return folders;
  }
  const std::string user_home = absolute_or("HOME", "/nonexistent");
  folders.data = absolute_or("XDG_DATA_HOME", user_home + "/.local/share") + "/cuready";
  folders.state = absolute_or("XDG_STATE_HOME", user_home + "/.local/state") + "/cuready";
  folders.cache = absolute_or("XDG_CACHE_HOME", user_home + "/.cache") + "/cuready";
  return folders;
}

std::string absolute_path(const HostFacts& facts, std::string_view path) {
  const std::string given = portable_path(facts, path);
  // On Windows, a path that starts with one slash is on the current drive.
  const bool lacks_drive = facts.is_windows && given.starts_with('/') && !given.starts_with("//") &&
                           !facts.working_directory.starts_with('/');
  return path::normalise(lacks_drive ? facts.working_directory.substr(0, 2) + given
                                     : path::join(facts.working_directory, given));
}

}  // namespace cuready
