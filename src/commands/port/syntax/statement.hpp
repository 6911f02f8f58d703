#pragma once

#include <cstdint>
#include <vector>

#include "commands/port/syntax/token.hpp"

namespace cuready::port {

/// The control flow of a function's body, as far as tokens show it.
struct Statement {
  enum class Kind : std::uint8_t {
    /// An expression, a declaration or a jump.
    simple,
    block,
    /// `if`: one child, and a second for `else`.
    branch,
    /// `for`, `while` or `do`: one child.
    loop,
    /// Runs a part of its one child: `switch`, or a macro that opens a block.
    opaque,
  };

  Kind kind = Kind::simple;
  TokenSpan whole;
  /// Between the parentheses that follow the keyword.
  TokenSpan head{};
  std::vector<Statement> children{};

  /// This statement and those inside it that hold the token, outermost first.
  [[nodiscard]] std::vector<const Statement*> path_to(Token token) const;
};

/// Reads the statements of a body as one block. It accepts any tokens.
Statement parse_block(TokenSpan body);

}  // namespace cuready::port
