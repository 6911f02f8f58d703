#pragma once

#include <string_view>
#include <vector>

#include "commands/port/build_rules/project_names.hpp"
#include "commands/port/engine/rule.hpp"

namespace cuready::port::build {

struct FailedRecipe {
  const BuildStatement* command = nullptr;
  /// What Make was making.
  std::string_view target;
};

/// The commands that start on a line where Make says that a recipe failed.
std::vector<FailedRecipe> failed_recipes(const RuleContext& context);

}  // namespace cuready::port::build
