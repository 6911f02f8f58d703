#pragma once

#include <string>

#include "model/plan.hpp"
#include "output/json.hpp"

namespace cuready {

/// A line a file: "  create  /home/me/x".
std::string list_changes(const Plan& plan);
/// [{"path", "action": "create", "replace" or "delete"}], with absolute paths.
Json changes_json(const Plan& plan);

}  // namespace cuready
