#pragma once

#include <memory>
#include <optional>
#include <string>

#include "host/console.hpp"
#include "host/host.hpp"
#include "host/remote/transport.hpp"

namespace cuready::remote {

/// A Linux machine that is reached through one POSIX shell. One thread at a time may use it.
///
/// Once the link has failed every call fails at once, so whatever was worked out from its answers
/// counts only if fault() is still empty afterwards.
class ShellHost : public Host {
 public:
  [[nodiscard]] virtual const std::optional<LinkFault>& fault() const = 0;
  /// How often it has waited for the machine, its greeting included.
  [[nodiscard]] virtual int round_trips() const = 0;
  /// The end of what its programs have printed and its refused changes have said, both streams
  /// together. Of an asked command it has only the complaints of one that failed.
  [[nodiscard]] virtual std::string_view recent_output() const = 0;

  /// Sets facts().working_directory, which starts as the shell's own.
  virtual void change_directory(std::string directory) = 0;
  /// Like run(), but the program reads `input`, and its output is kept in the outcome.
  virtual Outcome run_fed(const Command& command, ByteStream& input) = 0;
};

/// Starts the transport under the `local` environment. `console` gets the output of programs that
/// are run without a sink, and must outlive the result. Destroying the result stops whatever still
/// runs there.
tl::expected<std::unique_ptr<ShellHost>, LinkFault> open_shell_host(const Transport& transport,
                                                                    const Environment& local,
                                                                    Console& console);

}  // namespace cuready::remote
