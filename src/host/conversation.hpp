#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "host/questions.hpp"
#include "util/interface.hpp"

namespace cuready {

/// A local program that cuready writes to and reads from while it runs, such as ssh.
///
/// The terminal's Ctrl-C does not reach it. It is ended when this object is destroyed, and when
/// cuready, or the thread that started it, ends. What it has started itself is left alone.
class Conversation : public Interface {
 public:
  struct Event {
    enum class Kind : std::uint8_t {
      nothing,    ///< The time ran out.
      out,        ///< `bytes` came from its standard output,
      err,        ///< or from its standard error.
      input,      ///< `bytes` came from cuready's own standard input. None means its end.
      interrupt,  ///< cuready was told to stop. `number` is the signal's; Ctrl-C is 2.
      ended,      ///< It has ended with the shell status `number`, and all its output was given.
    };
    Kind kind = Kind::nothing;
    std::string bytes;
    int number = 0;
  };

  /// Blocks until its standard input has taken all of `bytes`. False if it no longer reads.
  /// One thread may be here while another is in receive().
  virtual bool send(std::string_view bytes) = 0;
  virtual void close_input() = 0;

  /// The next event, or after at most `patience`, nothing. cuready's own standard input is not
  /// touched before `wants_input` is first true.
  virtual Event receive(std::chrono::milliseconds patience, bool wants_input) = 0;

  /// While on, what would end cuready becomes an `interrupt` event. It does not nest, and no other
  /// local program may be run meanwhile.
  virtual void catch_interrupts(bool on) = 0;
};

/// Whether a program may ask the user something on the terminal, as ssh does for a password.
enum class Prompts : std::uint8_t { never, allowed };

/// Starts `command`, whose deadline is ignored, under `environment` with the command's changes.
/// A program that is not installed is `absent`.
Result<std::unique_ptr<Conversation>> start_conversation(const Command& command,
                                                         const Environment& environment,
                                                         Prompts prompts);

}  // namespace cuready
