#pragma once

#include <vector>

#include "commands/port/semantic/code_index.hpp"

/// The other names that `typedef`, `using` and `#define` give to a type.
namespace cuready::port {

/// The alias whose meaning the token is a part of; otherwise false. A macro counts if the type is
/// the end of its body, and declares nothing.
Token alias_given_to(Token part);

/// What the token stands for, if it is the name in an alias's declaration; otherwise empty.
TokenSpan meaning_declared_at(Token name);

/// Each thing that the type may be once all aliases are followed, as its words. There are several
/// where `#if` chooses among declarations. Those that the type's file can see come before others.
std::vector<std::vector<Token>> resolve_type(const CodeIndex& code, TokenSpan type);

}  // namespace cuready::port
