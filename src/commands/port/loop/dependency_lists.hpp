#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "host/host.hpp"

namespace cuready::porting {

/// Make rules, as a compiler writes them, without `header`: neither as a prerequisite nor as the
/// empty rule that -MP adds. The header's path must need no escapes.
std::string without_prerequisite(std::string_view rules, const std::string& header);

/// Takes `header` out of the dependency lists under `root`. These are the `.d` files, and whatever
/// text has been written since `since`.
Result<void> drop_prerequisite(Host& host, const std::string& root, const std::string& header,
                               std::chrono::nanoseconds since);

}  // namespace cuready::porting
