#include "model/environment.hpp"

#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {

std::string variable(const Environment& environment, std::string_view name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

std::vector<std::string> path_list(const Environment& environment, std::string_view name,
                                   char separator) {
  const std::string value = variable(environment, name);
  std::vector<std::string> entries;
  for (const std::string_view entry : split(value, separator)) {
    if (entry.empty()) {
      continue;
    }
    add_once(entries,
             path::normalise(separator == ';' ? path::from_windows(replace_all(entry, "\"", ""))
                                              : std::string(entry)));
  }
  return entries;
}

Environment changed(Environment environment, const EnvironmentChanges& changes) {
  for (const auto& [name, value] : changes) {
    if (value) {
      environment[name] = *value;
    } else {
      environment.erase(name);
    }
  }
  return environment;
}

}  // namespace cuready
