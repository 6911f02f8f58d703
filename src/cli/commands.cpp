#include "cli/commands.hpp"

namespace cuready::cli {

std::vector<CommandEntry> all_commands() {
  return {
      // The machine.
      {"check", "Prove this machine: diagnose, build, run on each GPU and verify",
       make_check_command},
      {"doctor", "Diagnose the machine, and a project", make_doctor_command},
      {"devices", "List the GPUs and their limits", make_devices_command},
      {"compat", "Say whether a combination works, and what fits it", make_compat_command},
      {"undo", "Take back the last change that cuready made", make_undo_command},

      // Toolchains.

      // Projects.
      {"explain", "Name the root cause of a failed build or run, from its log", make_explain},

      // Measurement.
  };
}

}  // namespace cuready::cli
