#include "commands/port/warp/opportunistic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "commands/port/syntax/edits.hpp"
#include "commands/port/warp/spread.hpp"

namespace cuready::port {
namespace {

constexpr std::string_view entry_variable = "lanes_on_entry";
constexpr int deepest_helper = 2;

/// Whether the body, or a function that it calls, names something that starts this way.
bool reaches_name(TokenSpan body, std::string_view prefix, const CodeIndex& code, int depth) {
  return std::ranges::any_of(body, [&](Token token) {
    const auto reaches = [&](const Definition* callee) {
      return reaches_name(callee->body, prefix, code, depth - 1);
    };
    return token.text().starts_with(prefix) ||
           (depth > 0 && token.is_identifier() &&
            std::ranges::any_of(code.definitions(token.text()) | std::views::take(most_overloads),
                                reaches));
  });
}

WarpMask entry_mask() {
  return {.expression = std::string(entry_variable),
          .assumption =
              "this function is right for whichever lanes enter it together, as one that "
              "elects a leader to do an atomic operation is"};
}

}  // namespace

std::optional<WarpMask> mask_of_whoever_enters(const Definition& function, const CodeIndex& code) {
  const TokenSpan body = function.body;
  if (function.is_macro() || !body.find({"__ballot", "__ballot_sync"}) ||
      !reaches_name(body, "__ffs", code, deepest_helper) ||
      !reaches_name(body, "atomic", code, deepest_helper)) {
    return std::nullopt;
  }
  const Token first = body.first();
  WarpMask mask = entry_mask();
  mask.edits = {insert_after(first.previous(), fmt::format("{}const unsigned {} = __activemask();",
                                                           gap_before(first), entry_variable))};
  return mask;
}

std::optional<WarpMask> declared_entry_mask(const Definition& function) {
  return function.body.first().next().next().is(entry_variable) ? std::optional(entry_mask())
                                                                : std::nullopt;
}

}  // namespace cuready::port
