#include "host/folders.hpp"

#include "util/path.hpp"

namespace cuready {

Folders folders_of(const HostFacts& facts) {
  const auto absolute_or = [&](std::string_view name, const std::string& fallback) {
    const std::string value = variable(facts.environment, name);
    return path::normalise(path::is_absolute(value) ? value : fallback);
  };
  Folders folders;
  folders.temporary = absolute_or(facts.is_windows ? "TEMP" : "TMPDIR", "/tmp");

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
  return path::normalise(path::join(facts.working_directory, path));
}

}  // namespace cuready
