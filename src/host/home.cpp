#include "host/home.hpp"

#include "host/conventions.hpp"
#include "util/path.hpp"

namespace cuready {

std::string home_of(const HostFacts& facts) {
  const std::string home = path_variable(facts, facts.is_windows ? "USERPROFILE" : "HOME");
  return home.empty() ? home : path::normalise(home);
}

std::string documents_of(const HostReader& host) {
  const auto folders = host.ask(
      ReadRegistry{"HKCU/Software/Microsoft/Windows/CurrentVersion/Explorer/User Shell Folders"});
  const std::string named =
      folders ? path::from_windows(variable(folders->values, "PERSONAL")) : "";
  return path::is_absolute(named) ? path::normalise(named)
                                  : path::join(home_of(host.facts()), "Documents");
}

}  // namespace cuready
