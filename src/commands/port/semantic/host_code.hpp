#pragma once

#include "commands/port/semantic/code_index.hpp"

namespace cuready::port {

/// Whether the token belongs to a function, or to a function's declaration, that no GPU can run:
/// nothing marks it for the device, not even a macro, and the token is in no lambda or local class.
bool is_surely_host_code(const CodeIndex& code, Token token);

}  // namespace cuready::port
