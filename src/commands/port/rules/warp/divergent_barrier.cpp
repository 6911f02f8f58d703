// Before sm_70 a warp arrived at __syncthreads() as soon as one of its lanes did. Now each must.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "commands/port/rules/rules.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/barriers.hpp"
#include "commands/port/warp/convergence.hpp"

namespace cuready::port::rules {
namespace {

/// cuRAND's MTGP32 generator is shared by a block, and each draw holds barriers.
std::set<std::string_view> shared_generators(const Definition& function) {
  std::set<std::string_view> names;
  const std::vector<TokenSpan> parameters = arguments(function.parameters);
  for (const TokenSpan parameter : parameters) {
    if (parameter.find({"curandStateMtgp32", "curandStateMtgp32_t"})) {
      names.insert(parameter.last().text());
    }
  }
  return names;
}

bool draws_from(const std::set<std::string_view>& generators, Token name) {
  return !generators.empty() && name.is_identifier() && !name.is_any({"if", "for", "while"}) &&
         std::ranges::any_of(TokenSpan::inside(call_opener(name)),
                             [&](Token part) { return generators.contains(part.text()); });
}

/// Asked first, since it takes no flow analysis.
bool is_in_branch(const Statement& body, Token token) {
  return std::ranges::count(body.path_to(token), Statement::Kind::branch, &Statement::kind) > 0;
}

}  // namespace

Changes divergent_barrier(const RuleContext& context) {
  Changes changes;
  if (!has_independent_lanes(context.target)) {
    return changes;
  }
  Convergence convergence(context.flows);
  for (const Definition* function : device_functions(context.code)) {
    const std::set<std::string_view> generators = shared_generators(*function);
    if (generators.empty() && !function->body.has("__syncthreads")) {
      continue;
    }
    const Statement body = parse_block(function->body);
    const auto site = std::ranges::find_if(function->body, [&](Token token) {
      return (token.is("__syncthreads") || draws_from(generators, token)) &&
             is_in_branch(body, token) &&
             convergence.flow_of(*function).is_behind_lane_test(token, Statement::Kind::branch);
    });
    if (site == function->body.end()) {
      continue;
    }
    const Token call = *site;
    changes.push_back(change_at(
        call, Grade::hazard,
        fmt::format("{} stands behind a test that only some lanes of a warp may pass; from sm_70 "
                    "on it waits for each thread that has not left the kernel, and may hang or "
                    "pair with another barrier",
                    call.is("__syncthreads")
                        ? "__syncthreads()"
                        : "this draw from an MTGP32 generator, which holds __syncthreads(),")));
  }
  return changes;
}

}  // namespace cuready::port::rules
