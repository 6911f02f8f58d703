#include "cli/commands.hpp"

namespace cuready::cli {

std::vector<CommandEntry> all_commands() {
  return {
      // The machine.

      // Toolchains.

      // Projects.
      {"explain", "Name the root cause of a failed build or run, from its log", make_explain},

      // Measurement.
  };
}

}  // namespace cuready::cli
