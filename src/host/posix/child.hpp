#pragma once

#include <poll.h>
#include <sys/types.h>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "host/host.hpp"
#include "host/posix/descriptor.hpp"

namespace cuready::posix {

/// Whether a child leads a process group, so that it can be killed with all that it starts, or
/// stays in ours, so that the terminal's Ctrl-C reaches it.
enum class Group : std::uint8_t { own, ours };

/// A running program and the pipes that carry its output.
class Child final : public Interface {
 public:
  /// A failure to start shows in the first call of advance().
  Child(const Command& command, const Environment& base, Streams streams, Group group);

  /// Adds its open pipes.
  void watch(std::vector<pollfd>& pipes) const;
  /// Passes on the output that is ready, without blocking. Gives an outcome, with no output in it,
  /// once the program has ended, even if something that it started still holds the pipes.
  std::optional<Outcome> advance();
  void send(int signal) const;
  /// Kills it, and waits only briefly: a process stuck inside a driver cannot die.
  void abandon();

 private:
  void drain();

  Streams streams_;
  Group group_;
  pid_t id_ = -1;
  std::array<Descriptor, 2> pipes_;
  std::optional<Outcome> outcome_;
};

/// Sleeps until a pipe is ready, a signal arrives, or it is time to look for ended children.
void wait_for_output(std::vector<pollfd>& pipes, bool one_is_ending);

}  // namespace cuready::posix
