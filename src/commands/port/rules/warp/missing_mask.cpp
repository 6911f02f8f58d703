#include <fmt/format.h>

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/rules/warp/warp_intrinsics.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/convergence.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// `x += __shfl_down_sync(x, step, 32)` compiles, with `x` as the mask and `step` as the value.
bool has_shifted_arguments(const CodeIndex& code, Token call, const std::vector<TokenSpan>& given) {
  const TokenSpan first = given[0];
  const std::string name = to_lower(first.compact());
  if (constant_value(first, code) || contains(name, "mask") || contains(name, "lanes") ||
      contains(name, "ballot") || contains(name, "active")) {
    return false;
  }
  const bool feeds_itself =
      is_assignment(call.previous()) &&
      (!call.previous().is("=") || constant_value(given[1], code)) &&
      operand_ending_at(call.previous().previous()).compact() == first.compact();
  return feeds_itself || constant_value(given[2], code) == 32;
}

}  // namespace

Changes missing_mask(const RuleContext& context) {
  Convergence convergence(context.flows);
  Changes changes;
  for (const std::string_view name : old_intrinsics) {
    const std::size_t needed = name.starts_with("__shfl") ? 3 : 2;
    for (const Token call : toolkit_uses(context.code, std::string(name) + "_sync")) {
      const std::vector<TokenSpan> given = arguments(call_opener(call));
      const bool too_few =
          given.size() == needed - 1 && !TokenSpan::inside(call.next()).has("__VA_ARGS__");
      if (too_few ||
          (needed == 3 && given.size() == 3 && has_shifted_arguments(context.code, call, given))) {
        const WarpMask mask = convergence.mask_at(call);
        Change change = change_at(
            call, std::max(Grade::review, mask.grade()),
            mask.explain(fmt::format("{} is given a mask, since its first argument looks like the "
                                     "value and shifts the others",
                                     call.text())),
            mask.edits);
        change.edits.push_back(insert_before(given[0].first(), mask.expression + ", "));
        changes.push_back(std::move(change));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
