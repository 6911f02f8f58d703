#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuready {

using Environment = std::map<std::string, std::string, std::less<>>;
/// Variables to set, or with no value, to unset.
using EnvironmentChanges = std::map<std::string, std::optional<std::string>, std::less<>>;

/// The variable's value, or "" if it is not set.
std::string variable(const Environment& environment, std::string_view name);
/// The entries of a list such as PATH, normalised, in order, without empty ones or repeats.
/// With Windows' separator, `;`, they are read as Windows' paths, which may be in quotes.
std::vector<std::string> path_list(const Environment& environment, std::string_view name,
                                   char separator = ':');
Environment changed(Environment environment, const EnvironmentChanges& changes);

}  // namespace cuready
