#include "cli/commands.hpp"

namespace cuready::cli {

std::vector<CommandEntry> all_commands() {
  return {
      // The machine.

      // Toolchains.

      // Projects.

      // Measurement.
  };
}

}  // namespace cuready::cli
