#include "output/plan_report.hpp"

#include "output/style.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

std::string action_of(const FileChange& change) {
  if (!change.before) {
    return "create";
  }
  return change.after ? "replace" : "delete";
}

}  // namespace

std::string list_changes(const Plan& plan) {
  std::vector<std::vector<std::string>> rows;
  for (const FileChange& change : plan.changes) {
    rows.push_back({"", action_of(change), path::join(plan.root, change.path)});
  }
  return format_table(rows);
}

Json changes_json(const Plan& plan) {
  Json changes = Json::array();
  for (const FileChange& change : plan.changes) {
    changes.push_back(
        {{"path", path::join(plan.root, change.path)}, {"action", action_of(change)}});
  }
  return changes;
}

}  // namespace cuready
