#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/port/syntax/token.hpp"

/// What one declaration says, read from its tokens alone.
namespace cuready::port {

/// If the token is the name of a variable, member, parameter or function that is being declared,
/// its specifiers and type, without `*` and `&`. Otherwise empty.
TokenSpan type_declared_at(Token name);

/// The declaration of the name that is in scope here, among its function's variables and
/// parameters; otherwise false.
Token local_declaration(Token use);

/// Neither in a function, nor a parameter, nor in a directive.
bool is_outside_functions(Token name);

/// The names of the class that a `{` opens: its own, and the one that a `typedef` gives it.
std::vector<std::string_view> class_names(Token brace);

/// Whether only namespaces and `extern "C"` blocks surround the token.
bool is_at_namespace_scope(Token token);

/// `a::b::name`, for a declaration at namespace scope.
std::string qualified_name(Token name);

}  // namespace cuready::port
