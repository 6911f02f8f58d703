#pragma once

#include <cstdint>
#include <functional>

#include "commands/port/semantic/code_index.hpp"

namespace cuready::port {

/// How a value differs among the lanes of a warp that compute it together.
enum class Divergence : std::uint8_t {
  uniform,
  /// Uniform provided that warps are cut along x: `threadIdx.x / 32`.
  per_warp,
  /// A multiple of 32 plus the lane's number, on the same proviso: `threadIdx.x`.
  lane_index,
  varying,
};

/// The spread of a value that is computed from two others, or chosen by one of them.
Divergence combine(Divergence first, Divergence second);

/// The spread of a variable that holds one of two values, the same one in all lanes.
Divergence either(Divergence first, Divergence second);

/// A name with more definitions than this is not looked into, which keeps the analysis linear.
inline constexpr std::size_t most_overloads = 8;

/// Gives the spread of a variable where it is used.
using VariableSpread = std::function<Divergence(Token)>;

/// Errs towards `varying`: so is the result of any function that it does not know.
Divergence spread_of(TokenSpan expression, const CodeIndex& code, const VariableSpread& variable);

/// The value of an expression of literals, `warpSize` and macros made of those.
MaybeNumber constant_value(TokenSpan expression, const CodeIndex& code);

/// A keyword, a built-in constant, or a name in capitals.
bool looks_constant(Token name);

/// The macro of that name, if the tree has one.
const Definition* macro_named(const CodeIndex& code, Token name);

}  // namespace cuready::port
