// CUB's shuffles before version 1.8, which made the warp's width a template argument.

#include <fmt/format.h>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/convergence.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {
namespace {

/// The value, the lane or distance, a bound or width, and since CUB 1.7 the mask.
constexpr std::size_t with_bound = 3;
constexpr std::size_t with_mask = 4;

Change port_shuffle(const CodeIndex& code, Token call, const std::vector<TokenSpan>& given) {
  const bool is_indexed = call.is_any({"ShuffleIndex", "ShuffleBroadcast"});
  if (is_indexed && given.size() >= with_bound && given[2].compact() != "32") {
    return change_at(call, Grade::manual,
                     "the width is now a template argument, and the source lane counts from the "
                     "start of each group of that width");
  }
  Change change =
      change_at(call, Grade::exact,
                fmt::format("cub::{} now takes the width as a template argument", call.text()),
                {replace(call, fmt::format("{}<32>", is_indexed ? "ShuffleIndex" : call.text()))});
  std::string added;
  if (is_indexed && given.size() >= with_bound) {
    change.edits.push_back(replace(TokenSpan(given[1].stop(), given[2].stop()), ""));
  } else if (!is_indexed && given.size() < with_bound) {
    added = call.is("ShuffleUp") ? ", 0" : ", 31";
  }
  if (given.size() < with_mask) {
    const WarpMask mask = Convergence::of(code).mask_at(call);
    added += ", " + mask.expression;
    change.grade = mask.grade();
    change.message = mask.explain(change.message + ", and a mask");
    append(change.edits, mask.edits);
    change.edits.push_back(insert_before(given.back().stop(), added));
  }
  return change;
}

}  // namespace

Changes cub_shuffle(const RuleContext& context) {
  Changes changes;
  if (context.target.cuda < Version{11}) {
    return changes;
  }
  for (const std::string_view name :
       {"ShuffleUp", "ShuffleDown", "ShuffleIndex", "ShuffleBroadcast"}) {
    for (const Token call : qualified_uses(context.code, "cub", name)) {
      const std::vector<TokenSpan> given =
          call.next().is("(") ? arguments(call.next()) : std::vector<TokenSpan>();
      if (given.size() > 1) {
        changes.push_back(port_shuffle(context.code, call, given));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
