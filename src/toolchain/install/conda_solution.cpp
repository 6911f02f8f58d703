#include "toolchain/install/conda_solution.hpp"

#include "util/json_parser.hpp"
#include "util/regex.hpp"

namespace cuready {
namespace {

void read_conda_reply(const nlohmann::ordered_json& reply, CondaSolution& solution) {
  const auto none = nlohmann::ordered_json::array();
  const auto actions = reply.value("actions", nlohmann::ordered_json::object());
  for (const auto& package : actions.value("LINK", none)) {
    solution.packages.push_back({package.value("name", ""), package.value("version", "")});
  }
  for (const auto& package : actions.value("FETCH", none)) {
    solution.download_bytes += package.value("size", std::uint64_t{0});
  }
  for (const auto& entry : reply.value("log_history", none)) {
    solution.messages += entry.value("message", "") + "\n";
  }
  solution.messages += reply.value("error", "");
}

}  // namespace

CondaSolution parse_conda_solution(std::string_view output) {
  static const Regex unsatisfiable(
      "solver_problems|Could not solve for|PackagesNotFound|Unsatisfiable|ResolvePackageNotFound");
  CondaSolution solution{.is_unsatisfiable = unsatisfiable.search(output).has_value()};
  const auto reply = parse_json(output);
  if (!reply) {
    solution.messages = output;
    return solution;
  }
  try {
    read_conda_reply(*reply, solution);
  } catch (const nlohmann::ordered_json::exception&) {
    solution.messages = output;
  }
  return solution;
}

}  // namespace cuready
