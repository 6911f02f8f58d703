#include "host/questions.hpp"

#include <fmt/format.h>

#include "util/text.hpp"

namespace cuready {

int Outcome::shell_status() const {
  if (ending == Ending::timed_out) {
    return 124;  // As timeout(1) has it.
  }
  return ending == Ending::signalled && status > 0 ? 128 + status : status;
}

std::string Outcome::describe() const {
  switch (ending) {
    case Ending::exited:
      return fmt::format("exited with status {}", status);
    case Ending::signalled:
      return status > 0 ? fmt::format("crashed with signal {}", status)
                        : fmt::format("crashed with exception 0x{:08X}",
                                      static_cast<std::uint32_t>(status));
    case Ending::timed_out:
      return "did not finish in time";
    case Ending::not_started:
      break;
  }
  return fmt::format("could not be started ({})", first_line(err));
}

ReadRegistry::Answer absent_key(const ReadRegistry& question) {
  return failure(ErrorKind::absent, "the registry has no key " + question.key);
}

}  // namespace cuready
