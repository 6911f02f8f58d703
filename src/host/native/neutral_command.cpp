#include "host/native/neutral_command.hpp"

#include <array>

#include "host/conventions.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::native {
namespace {

/// In each of these an empty entry, as `PATH=$PATH:` leaves one, means the working directory.
constexpr auto search_paths = std::to_array<const char*>({"PATH", "LD_LIBRARY_PATH", "PYTHONPATH"});

std::optional<std::string> absolute_entries(const HostFacts& facts, std::string_view list) {
  std::vector<std::string> entries;
  for (const std::string_view entry : split(list, list_separator(facts))) {
    if (path::is_absolute(portable_path(facts, replace_all(entry, "\"", "")))) {
      entries.emplace_back(entry);
    }
  }
  return entries.empty() ? std::nullopt
                         : std::optional(join(entries, std::string(1, list_separator(facts))));
}

}  // namespace

Command neutral_command(Command command, const HostFacts& facts) {
  if (command.directory.empty()) {
    const std::string windows = path_variable(facts, "SYSTEMROOT");
    command.directory = facts.is_windows && !windows.empty() ? windows : "/";
  }
  for (const char* name : search_paths) {
    const auto inherited = facts.environment.find(name);
    if (inherited == facts.environment.end() || command.environment.contains(name)) {
      continue;
    }
    if (auto kept = absolute_entries(facts, inherited->second); kept != inherited->second) {
      command.environment[name] = std::move(kept);
    }
  }
  return command;
}

}  // namespace cuready::native
