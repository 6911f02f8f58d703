#include "commands/port/warp/barriers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "commands/port/semantic/macros.hpp"
#include "commands/port/syntax/edits.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::port {
namespace {

bool names_barrier(Token token) {
  const std::string name = token.is_identifier() ? to_lower(token.text()) : "";
  return contains(name, "syncthreads") || contains(name, "barrier") || name == "__syncwarp" ||
         name.ends_with("sync");
}

}  // namespace

bool orders_memory(const CodeIndex& code, Token token) {
  return names_barrier(token) ||
         std::ranges::any_of(code.definitions(token.text()) | std::views::take(most_overloads),
                             [](const Definition* callee) {
                               return std::ranges::any_of(callee->body, names_barrier);
                             });
}

Change barrier_change(Token place, const WarpMask& mask, std::string_view reason,
                      std::vector<Edit> edits) {
  const std::string fault =
      fmt::format("{}, and from sm_70 on the lanes of a warp do not run in lockstep", reason);
  if (mask.basis == MaskBasis::lanes_present) {
    return change_at(place, Grade::hazard,
                     fault +
                         "; add __syncwarp() with the mask of the lanes that take part, which "
                         "cannot be read from the code");
  }
  append(edits, mask.edits);
  return change_at(place, Grade::review,
                   mask.explain(fault + "; warp barriers are added, which order one warp only"),
                   std::move(edits));
}

}  // namespace cuready::port
