#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/environment.hpp"

namespace cuready {

/// Changes to an environment that hold whatever it is now, and so can go in a start-up file.
struct EnvironmentRecipe {
  EnvironmentChanges values;
  /// The directories that must lead a list such as PATH, in order.
  std::map<std::string, std::vector<std::string>, std::less<>> leading;
};

}  // namespace cuready
