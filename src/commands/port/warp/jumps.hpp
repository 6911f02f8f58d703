#pragma once

#include <cstdint>
#include <optional>

#include "commands/port/syntax/statement.hpp"
#include "commands/port/warp/divergence.hpp"

namespace cuready::port {

/// How the lanes that start a statement decide to jump out of it. An absent jump is empty. Lanes
/// that return from a kernel are gone and part from no one, so that is no jump, unless a macro
/// holds the `return`: there they cannot be dismissed from a vote.
struct Jumps {
  std::optional<Divergence> breaks{};
  std::optional<Divergence> continues{};
  std::optional<Divergence> returns{};

  [[nodiscard]] Divergence of_all() const;
  /// The divergence of the jumps that end a lane's last turn of a loop.
  [[nodiscard]] Divergence of_exits() const;
  /// Adds jumps that are made behind a decision of that divergence.
  void add(const Jumps& other, Divergence decision);
};

/// What a macro that stands before a statement does with it.
enum class MacroHead : std::uint8_t {
  /// It is a statement of its own or a pragma, so what follows runs once.
  runs_once,
  /// It is one `for`, `while` or `if`.
  one_decision,
  unknown,
};

MacroHead macro_head_of(const CodeIndex& code, const Statement& statement);

/// Whether the macro is surely one loop, at which a `break` or `continue` then ends.
bool is_loop_macro(const CodeIndex& code, const Statement& statement);

}  // namespace cuready::port
