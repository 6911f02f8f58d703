#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "commands/port/warp/expression_fork.hpp"
#include "commands/port/warp/function_flow.hpp"
#include "commands/port/warp/statement_edits.hpp"

namespace cuready::port {

/// A place on the way from a function's start to a site, at which lanes may part.
struct Parting {
  enum class Kind : std::uint8_t {
    /// The site is in an arm of an `if`.
    arm,
    /// It is in a loop, or in a block that a macro opens.
    turn,
    /// It follows a label of a `switch`.
    label,
    /// It follows a statement out of which lanes may jump.
    passing,
    /// It is behind a `?`, `&&` or `||`.
    operand,
  };

  Kind kind = Kind::arm;
  const Statement* statement = nullptr;
  StatementPlace place;
  /// The arm, the loop's body or the label. It is null for a site in a loop's head.
  const Statement* inner = nullptr;
  ExpressionFork fork{};
  /// The clause of a loop's head that holds the site; the rest of a `case` that is passed through.
  TokenSpan tokens{};
};

/// The partings are in the order in which lanes meet them, and there are none if all the lanes that
/// enter the function reach the site together. The answer is nothing if the way cannot be followed.
std::optional<std::vector<Parting>> partings_before(const CodeIndex& code, const FunctionFlow& flow,
                                                    Token site);

}  // namespace cuready::port
