#pragma once

#include <array>

#include "host/questions.hpp"
#include "util/lists.hpp"

namespace cuready {

/// Whether the user stopped it, in which case there is nothing to explain and nothing to go on
/// with. A shell or Make that passes on its child's ending counts too.
inline bool was_interrupted(const Outcome& outcome) {
  // SIGHUP, SIGINT, SIGPIPE and SIGTERM, as a shell reports them.
  constexpr std::array statuses = {129, 130, 141, 143};
  return has(statuses, outcome.shell_status());
}

}  // namespace cuready
