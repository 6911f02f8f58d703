// Before sm_70 a `_sync` call took the lanes that were present, whatever its mask named. Now it
// waits for each of them, so code that was written for CUDA 9 and such a GPU can hang or miscount.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/warp/warp_intrinsics.hpp"
#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/semantic/macros.hpp"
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

/// Whether some lanes plainly pass the call by and go on to wait elsewhere. Those that just leave
/// the kernel are not waited for.
bool is_missed(Token call, const FunctionFlow& flow, const CodeIndex& code) {
  const std::vector<const Statement*> path = flow.body().path_to(call);
  const auto fork = std::ranges::find_if(path, [&](const Statement* statement) {
    return flow.control_of(*statement) == Divergence::varying && !statement->head.holds(call) &&
           flow.is_lane_test(statement->head);
  });
  if (fork == path.end() || is_met_in_other_arm(**fork, call)) {
    return false;
  }
  return std::ranges::any_of(
      TokenSpan((*fork)->whole.stop(), flow.body().whole.stop()),
      [&](Token later) { return later.is_identifier() && orders_memory(code, later); });
}

void narrow_full_masks(const CodeIndex& code, Changes& changes) {
  Convergence& convergence = Convergence::of(code);
  std::map<const Definition*, Token> first_decisions;
  for (const std::string_view name : old_intrinsics) {
    for (const Token call : code.find(std::string(name) + "_sync")) {
      const Definition* around = call.file().definition_at(call);
      if (around == nullptr || !is_device_only(code, call) || !names_all_lanes(call, code)) {
        continue;
      }
      // Finding the first decision takes no flow analysis, which most functions then never need.
      const auto [first, is_new] = first_decisions.try_emplace(around);
      first->second = is_new ? around->body.find({"if", "for", "while"}) : first->second;
      if (!first->second || call < first->second ||
          !is_missed(call, convergence.flow_of(*around), code)) {
        continue;
      }
      WarpMask mask = convergence.mask_at(call);
      mask.edits.push_back(replace(arguments(call_opener(call)).front(), mask.expression));
      changes.push_back(change_at(
          call, Grade::review,
          mask.explain(fmt::format("{} named every lane behind a test that only some may pass, and "
                                   "from sm_70 on would wait for the others; it now names those "
                                   "that arrive",
                                   call.text())),
          mask.edits));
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
    narrow_full_masks(context.code, changes);
    report_roll_calls(context.code, changes);
  }
  return changes;
}

}  // namespace cuready::port::rules
