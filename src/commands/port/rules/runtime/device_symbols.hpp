#pragma once

#include <string_view>
#include <vector>

#include "commands/port/engine/change.hpp"
#include "commands/port/semantic/code_index.hpp"

/// A tree's device variables, kernels and references, for the symbol-string rule.
namespace cuready::port::rules {

/// Whether the token is the name in the declaration of one.
bool declares_device_symbol(const CodeIndex& code, Token name);

/// The declarations that `name` or `space::name` may mean.
std::vector<Token> device_symbols_named(const CodeIndex& code, std::string_view name);

/// The definitions of the device variables that some string in the tree spells. With `all`, of
/// every one.
std::vector<Token> variables_in_strings(const CodeIndex& code, bool all);

/// Enters a variable in the table that `cuready_symbol` searches. No edit if it is there.
std::vector<Edit> enter_in_table(Token variable);

}  // namespace cuready::port::rules
