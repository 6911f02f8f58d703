// Before sm_70 a `_sync` call took the lanes that were present, whatever its mask named. Now it
// waits for each of them, so code that was written for CUDA 9 and such a GPU can hang or miscount.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/warp/warp_intrinsics.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/barriers.hpp"
#include "commands/port/warp/convergence.hpp"

namespace cuready::port::rules {
namespace {

bool names_all_lanes(Token call, const CodeIndex& code) {
  constexpr std::int64_t all = 0xffffffff;
  const std::vector<TokenSpan> given = arguments(call_opener(call));
  const MaybeNumber mask = given.empty() ? MaybeNumber() : constant_value(given.front(), code);
  return mask && (*mask & all) == all;
}

/// Lanes that take the `else` and make the same call there do meet.
bool is_met_in_other_arm(const Statement& branch, Token call) {
  return branch.children.size() == 2 &&
         std::ranges::all_of(branch.children,
                             [&](const Statement& arm) { return arm.whole.has(call.text()); });
}

/// Whether the lanes that pass it by go on to wait elsewhere, and do not just leave the kernel.
bool is_missed(Token call, const Definition& function, const FunctionFlow& flow,
               const CodeIndex& code) {
  const std::vector<const Statement*> path = flow.body().path_to(call);
  const auto fork = std::ranges::find_if(path, [&](const Statement* statement) {
    return statement->kind == Statement::Kind::branch && !statement->head.holds(call) &&
           flow.control_of(*statement) == Divergence::varying;
  });
  return fork != path.end() && flow.is_behind_lane_test(call, Statement::Kind::branch) &&
         !is_met_in_other_arm(**fork, call) &&
         std::ranges::any_of(
             TokenSpan((*fork)->whole.stop(), function.body.stop()),
             [&](Token later) { return later.is_identifier() && orders_memory(code, later); });
}

void report_full_masks(const RuleContext& context, Changes& changes) {
  Convergence convergence(context.flows);
  std::set<const Definition*> reported;
  for (const std::string_view name : old_intrinsics) {
    for (const Token call : context.code.find(std::string(name) + "_sync")) {
      const Definition* around = call.file().definition_at(call);
      if (around != nullptr && around->is_kernel() && around->body.holds(call) &&
          !reported.contains(around) && names_all_lanes(call, context.code) &&
          is_missed(call, *around, convergence.flow_of(*around), context.code)) {
        reported.insert(around);
        changes.push_back(change_at(
            call, Grade::hazard,
            fmt::format("{} names every lane, behind a test that only some may pass; from sm_70 on "
                        "it waits for the others, and may hang. Take the mask from a "
                        "__ballot_sync() on that test",
                        call.text())));
      }
    }
  }
}

/// `tile.ballot(true)` is of use only if it leaves out the lanes that are elsewhere.
void report_roll_calls(const CodeIndex& code, Changes& changes) {
  for (const Token call : code.find("ballot")) {
    const std::string vote = TokenSpan::inside(call_opener(call)).compact();
    if (is_member(call) && (vote == "true" || vote == "1") &&
        call.file().mentions("tiled_partition")) {
      changes.push_back(change_at(
          call, Grade::hazard,
          "this vote asks which lanes of a tile are here; from sm_70 on it waits for them all, and "
          "may hang or pair with another vote. Vote on the test that leads here, ahead of it"));
    }
  }
}

}  // namespace

Changes wide_mask(const RuleContext& context) {
  Changes changes;
  if (has_independent_lanes(context.target)) {
    report_full_masks(context, changes);
    report_roll_calls(context.code, changes);
  }
  return changes;
}

}  // namespace cuready::port::rules
