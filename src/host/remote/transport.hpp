#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "host/conversation.hpp"
#include "host/host.hpp"

namespace cuready::remote {

/// A way to reach a machine: a local command whose three streams are those of a plain `sh` there.
/// `ssh host sh` is one, `srun sh` another, and `sh` itself a third.
struct Transport {
  /// What it prints before the shell starts is passed over, so banners do no harm. It may hold
  /// output back until a line ends, but must change no byte.
  Command command;
  Prompts prompts = Prompts::never;
  /// How long the shell may take to start. Without a limit, as long as a queue does.
  std::optional<std::chrono::milliseconds> patience = std::chrono::seconds(30);
  /// Gets the command's standard error until the shell has started.
  OutputSink on_notice;
  /// The shell stops all that it runs once it has heard nothing for between one and two of these.
  std::chrono::seconds silence = std::chrono::seconds(30);
};

/// Why a machine was not reached, or no longer is.
struct LinkFault {
  enum class Kind : std::uint8_t {
    not_started,  ///< The transport's program could not be started.
    refused,      ///< It ended before the shell had started.
    silent,       ///< The shell did not start in time.
    lacks_tool,   ///< The machine lacks the utility that `log` names.
    disk_full,    ///< The shell has nowhere to write.
    lost,         ///< The link ended later.
    abandoned,    ///< The user would not wait for a program to stop.
  };
  Kind kind = Kind::lost;
  /// How the transport ended, or the interrupt that abandoned it, as a shell would report it.
  int status = 0;
  /// The end of its standard error.
  std::string log;
};

}  // namespace cuready::remote
