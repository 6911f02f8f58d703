#include "commands/port/build_rules/recipes/failed_recipes.hpp"

#include "commands/port/engine/line_table.hpp"
#include "project/build_files/build_index.hpp"

namespace cuready::port::build {

std::vector<FailedRecipe> failed_recipes(const RuleContext& context) {
  std::vector<FailedRecipe> recipes;
  for (const BuildFile& file : context.build.files()) {
    for (const Diagnostic& hint : context.diagnostics) {
      if (hint.kind != kinds::failed_recipe || hint.path != file.path()) {
        continue;
      }
      const LineTable lines(file.bytes());
      for (const BuildStatement& statement : file.statements()) {
        if (statement.role == StatementRole::command &&
            lines.line_of(file.offset_of(statement.text)) == hint.line) {
          recipes.push_back({.command = &statement, .target = hint.name});
        }
      }
    }
  }
  return recipes;
}

}  // namespace cuready::port::build
