#pragma once

#include <optional>
#include <vector>

#include "commands/port/semantic/code_index.hpp"

namespace cuready::port {

/// A `?`, `&&` or `||` that decides whether a place in an expression is reached.
struct ExpressionFork {
  /// The sign follows it.
  TokenSpan test;
  /// Whether the place is reached when the test fails.
  bool otherwise = false;
};

/// The forks on the way to the site, outermost first. The answer is nothing if a macro, or
/// statements among its arguments, decide.
std::optional<std::vector<ExpressionFork>> forks_before(const CodeIndex& code, TokenSpan expression,
                                                        Token site);

}  // namespace cuready::port
