#pragma once

#include <vector>

#include "commands/port/semantic/code_index.hpp"

namespace cuready::port {

/// A variable that a statement may change.
struct Write {
  Token variable;
  /// What the new value depends on; empty where tokens do not show it.
  TokenSpan source{};
  /// Whether the old value is surely gone.
  bool replaces = false;
};

/// The variables that a simple statement declares.
std::vector<Token> declared_variables(TokenSpan statement);

/// In the order of the text. It covers assignments, `++`, `&x`, operands of `asm`, and the
/// arguments of macros and of functions with reference parameters.
std::vector<Write> writes_in(TokenSpan statement, const CodeIndex& code);

}  // namespace cuready::port
