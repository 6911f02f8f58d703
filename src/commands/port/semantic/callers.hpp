#pragma once

#include <vector>

#include "commands/port/semantic/code_index.hpp"

namespace cuready::port {

struct Call {
  /// The name that is called, or the whole object for a functor or a lambda.
  TokenSpan callee;
  /// The `(` of the arguments; false for a macro without parameters.
  Token opener;
};

/// The functions and macros among which a call chooses, and the places that may call them.
struct OverloadSet {
  /// The `(` of the parameters in each of their declarations and definitions.
  std::vector<Token> parameter_lists{};
  std::vector<Call> calls{};
  /// Whether `calls` are calls of objects, each of which may also be of some other class.
  bool is_called_through_objects = false;
  /// Whether something else may call them: a pointer, a library, a constructor's user.
  bool has_unseen_callers = false;
  /// Whether a call in `calls` may mean a function from outside the tree, or `parameter_lists` may
  /// lack one. Their parameters cannot then be changed together.
  bool is_open = false;
};

/// The result is the same object for all the members of a set.
const OverloadSet& overload_set_of(const CodeIndex& code, const Definition& function);

/// Follows a lambda, or the objects of the class of an `operator()`, to the places that call them.
OverloadSet trace_callable(const CodeIndex& code, const Definition& function);

}  // namespace cuready::port
