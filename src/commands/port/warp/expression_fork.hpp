#pragma once

#include <optional>

#include "commands/port/warp/function_flow.hpp"
#include "commands/port/warp/warp_mask.hpp"

namespace cuready::port {

/// How the lanes that start an expression stand at a place in it.
struct ExpressionControl {
  /// Of all the decisions before the place, but that of `fork`.
  Divergence control = Divergence::uniform;
  /// The innermost `?`, `&&` or `||` at which lanes may part, if its condition can be told.
  std::optional<ExpressionFork> fork{};

  /// With no vote at the fork.
  [[nodiscard]] Divergence unaided() const { return fork ? Divergence::varying : control; }
};

/// `statement` is the innermost one that holds the site.
ExpressionControl control_in_expression(const FunctionFlow& flow, const CodeIndex& code,
                                        const Statement& statement, Token site);

}  // namespace cuready::port
