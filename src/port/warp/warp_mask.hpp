#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "port/change.hpp"
#include "port/code/statement.hpp"

namespace cuready::port {

/// The parameter through which a ported function learns which lanes called it.
inline constexpr std::string_view mask_parameter = "lane_mask";

/// An `if` or a loop at which the lanes of a warp may part.
struct Fork {
  const Statement* parent = nullptr;
  const Statement* statement = nullptr;
  /// Whether the lanes wanted are those for which the condition is false.
  bool otherwise = false;
  /// False for a loop whose own condition is the same in all lanes.
  bool condition_differs = true;
  /// The `if (...) break;` statements of a loop.
  std::vector<const Statement*> exits{};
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
  /// The last resort: whichever lanes happen to arrive together.
  static WarpMask active();

  [[nodiscard]] bool is_full() const { return expression == full().expression; }
  [[nodiscard]] bool is_active() const { return expression == active().expression; }
  [[nodiscard]] Grade grade() const { return assumption.empty() ? Grade::exact : Grade::review; }
  /// `summary`, and the assumption if there is one.
  [[nodiscard]] std::string explain(std::string_view summary) const;

  /// Keeps the lanes that take one way at a fork, by votes on its conditions. False if the
  /// statement has no place for them.
  bool narrow(const Fork& fork);
};

/// Puts a first argument, or parameter, after a `(`.
Edit prepend_argument(Token opener, std::string_view text);

}  // namespace cuready::port
