#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cuready::port {

/// A value, or nothing where it depends on something unknown.
using MaybeNumber = std::optional<std::int64_t>;

/// Macros whose state is known: a value, or nothing for one that is known to be undefined.
using KnownMacros = std::map<std::string, MaybeNumber, std::less<>>;

/// The value of an integer literal of C, with any base and suffix.
MaybeNumber integer_literal(std::string_view text);

/// Evaluates the tokens of an `#if` or any other integer expression. `0 && UNKNOWN` is known.
MaybeNumber evaluate_condition(std::span<const std::string_view> tokens, const KnownMacros& macros);

}  // namespace cuready::port
