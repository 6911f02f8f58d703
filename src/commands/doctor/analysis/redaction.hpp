#pragma once

#include <string>
#include <vector>

#include "output/json.hpp"

namespace cuready {

/// What a snapshot must not reveal.
struct Identity {
  std::string user;
  std::string host_name;
  std::string home;
  /// The other people who are known to use the machine.
  std::vector<std::string> other_users;
};

/// Every word of the paths in an inventory's JSON that could be the name of an account.
std::vector<std::string> possible_user_names(const Json& inventory);

/// Replaces the names of users and of the host, and GPU UUIDs. Each name has one stand-in of its
/// own, so paths that differed still differ. Versions and the names of products stay as they are.
void redact_names(Json& inventory, const Identity& identity);

}  // namespace cuready
