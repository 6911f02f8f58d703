#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/port/engine/change.hpp"
#include "commands/port/syntax/statement.hpp"

namespace cuready::port {

/// The parameter through which a ported function learns which lanes called it.
inline constexpr std::string_view mask_parameter = "lane_mask";

/// An `if` with an arm that ends in `break`, `continue` or `return`.
struct Exit {
  const Statement* branch = nullptr;
  bool is_else = false;

  bool operator==(const Exit&) const = default;
};

/// An `if` or a loop at which the lanes of a warp may part.
struct Fork {
  const Statement* parent = nullptr;
  const Statement* statement = nullptr;
  /// Whether the lanes wanted are those for which the condition is false.
  bool otherwise = false;
  /// Whether the lanes wanted are those that come out at its end.
  bool is_passed = false;
  /// False where only the exits need votes.
  bool condition_differs = true;
  std::vector<Exit> exits{};
};

/// A `?`, `&&` or `||` at which they may part.
struct ExpressionFork {
  TokenSpan test;
  bool otherwise = false;
};

/// The lanes to name in a `_sync` intrinsic at one place.
struct WarpMask {
  std::string expression;
  /// What the choice rests on, as a clause for a note; empty when it is proven.
  std::string_view assumption{};
  /// They declare and pass the variables that `expression` uses.
  std::vector<Edit> edits{};

  /// Lanes that have left the kernel, or that a small block lacks, are ignored by the hardware.
  static WarpMask full();
  /// The code does not show which lanes arrive. `__activemask()` is no answer: it names those that
  /// happen to be together, and on an H100 it left out some that the old scheduling had present.
  static WarpMask unknown() { return {}; }

  [[nodiscard]] bool is_full() const { return expression == full().expression; }
  [[nodiscard]] bool is_unknown() const { return expression.empty(); }
  [[nodiscard]] Grade grade() const;
  /// The `__syncwarp` statement for these lanes.
  [[nodiscard]] std::string barrier() const;
  /// `summary`, and the assumption or what a person must do.
  [[nodiscard]] std::string explain(std::string_view summary) const;

  /// Keeps the lanes that take one way at a fork, by votes on its conditions. False if the
  /// statement has no place for them.
  bool narrow(const Fork& fork);
  bool narrow(const ExpressionFork& fork, const Statement& parent, const Statement& statement);
};

/// What parts a new statement from the one that starts here: a line end if that starts its line.
std::string gap_before(Token first);

/// Puts a first argument, or parameter, after a `(`.
Edit prepend_argument(Token opener, std::string_view text);

}  // namespace cuready::port
