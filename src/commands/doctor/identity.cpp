#include "commands/doctor/identity.hpp"

#include "diagnosis/inventory_json.hpp"
#include "host/home.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// The people among lines in the form of passwd(5). Lower numbers belong to the system's services.
std::vector<std::string> people_among(std::string_view accounts) {
  constexpr std::uint32_t first_person = 500;
  std::vector<std::string> names;
  for (const std::string_view line : split_lines(accounts)) {
    const auto fields = split(line, ':');
    if (fields.size() >= 7 && parse_integer<std::uint32_t>(fields[2]) >= first_person &&
        !fields[6].ends_with("nologin") && !fields[6].ends_with("false")) {
      names.emplace_back(fields[0]);
    }
  }
  return names;
}

}  // namespace

Identity identity_of(const HostReader& machine, const Inventory& inventory) {
  const HostFacts& facts = machine.facts();
  Identity identity{.user = facts.user, .host_name = facts.host_name, .home = home_of(facts)};
  for (const char* name :
       {"SUDO_USER", "DOAS_USER", "USER", "LOGNAME", "USERNAME", "SLURM_JOB_USER"}) {
    add_once(identity.other_users, variable(facts.environment, name));
  }
  if (facts.is_windows) {
    return identity;
  }
  append(identity.other_users, people_among(machine.ask(ReadFile{"/etc/passwd"}).value_or("")));
  // A directory service lists no accounts, but it answers for a name.
  if (auto names = possible_user_names(inventory_to_json(inventory)); !names.empty()) {
    names.insert(names.begin(), {"getent", "passwd"});
    append(identity.other_users, people_among(machine.ask(Command{.words = std::move(names)}).out));
  }
  return identity;
}

}  // namespace cuready
