#pragma once

#include <cstdint>
#include <vector>

#include "commands/port/semantic/code_index.hpp"

/// Where code runs and data lives, whether the source says so itself or through macros.
namespace cuready::port {

enum class SpaceMark : std::uint8_t {
  host,
  device,
  global,
  constant,
  shared,
  is_volatile,
  /// `constexpr`, or a macro from outside the tree. Either may let a GPU run the function.
  unknown,
};

/// The first of the specifiers that is this mark, or a macro that may expand to it.
Token find_mark(const CodeIndex& code, TokenSpan specifiers, SpaceMark mark);

enum class ExecutionSpace : std::uint8_t { host, unknown, host_and_device, device, kernel };

/// A definition may leave out the marks of its declaration, and a lambda takes its function's.
/// A macro's space is unknown.
ExecutionSpace execution_space(const CodeIndex& code, const Definition& function);

/// Whether the token is in a kernel, or in a `__device__` function that is not also `__host__`.
bool is_device_only(const CodeIndex& code, Token token);

/// Whether the token belongs to a function, or to a function's declaration, that no GPU can run:
/// nothing marks it for the device, and the token is in no lambda or local class.
bool is_surely_host_code(const CodeIndex& code, Token token);

/// The kernels and `__device__` functions that a device pass compiles.
const std::vector<const Definition*>& device_functions(const CodeIndex& code);

/// Whether a variable with these specifiers is `__device__` or `__constant__`.
bool is_on_device(const CodeIndex& code, TokenSpan specifiers);

}  // namespace cuready::port
