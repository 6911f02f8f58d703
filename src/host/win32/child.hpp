#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "host/host.hpp"
#include "host/win32/api.hpp"

namespace cuready::win32 {

/// Whether cuready only listens to a child, or also writes to its standard input. Ctrl-C does not
/// reach a partner, and what a partner starts is left alone.
enum class Role : std::uint8_t { task, partner };

/// A running program and the pipes that carry its output. It and all that it starts are in a job,
/// which Windows ends if cuready dies first.
class Child final : public Interface {
 public:
  /// A failure to start shows in the first call of advance().
  Child(const Command& command, Streams streams, Role role = Role::task);

  /// Our end of a partner's standard input.
  Handle& input() { return input_; }

  /// Passes on the output that is ready, without blocking. Gives an outcome, with no output in it,
  /// once the program has ended, even if something that it started still holds the pipes.
  std::optional<Outcome> advance();
  /// Kills it with all that it started, and waits only briefly: a process stuck inside a driver
  /// cannot die.
  void abandon();

  /// Sleeps until one of them, at most 64, has ended or it is time to look for output.
  static void wait_for_any(const std::vector<Child*>& children);

 private:
  [[nodiscard]] Result<void> start(const Command& command, Role role);
  void drain();

  Streams streams_;
  Handle job_;
  Handle process_;
  Handle input_;
  std::array<Handle, 2> pipes_;
  bool had_output_ = false;
  std::optional<Outcome> outcome_;
};

}  // namespace cuready::win32
