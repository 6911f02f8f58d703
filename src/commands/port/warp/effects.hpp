#pragma once

#include <string_view>
#include <vector>

#include "commands/port/semantic/code_index.hpp"

namespace cuready::port {

/// A variable that a statement assigns to.
struct Write {
  Token variable;
  /// What the new value depends on; empty where tokens do not show it.
  TokenSpan source{};
  /// Whether an element is written, or what the variable points to.
  bool is_indirect = false;
};

/// The variables that a simple statement declares.
std::vector<Token> declared_variables(TokenSpan statement);

/// The statement's assignments, steps by `++` and outputs of `asm`, in the order of the text.
std::vector<Write> writes_in(TokenSpan statement);

/// Whether this use may let the variable be changed in a way that writes_in() does not show: by its
/// address, a reference, a method, a lambda, or a call that is not known to take it by value.
bool lets_escape(const CodeIndex& code, Token use, TokenSpan statement);

}  // namespace cuready::port
