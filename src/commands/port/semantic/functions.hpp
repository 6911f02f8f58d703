#pragma once

#include "commands/port/semantic/code_index.hpp"

namespace cuready::port {

/// The innermost function or macro whose head or body holds the token, or null. Unlike
/// CodeFile::definition_at(), it also gives a lambda, a method of a local class, or a device
/// function that a macro defines, for a token in their bodies.
const Definition* function_at(const CodeIndex& code, Token token);

/// The lambda or nested function whose body this `{` opens, or null.
const Definition* function_opened_by(const CodeIndex& code, Token brace);

}  // namespace cuready::port
