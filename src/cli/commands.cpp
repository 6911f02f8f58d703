#include "cli/commands.hpp"

#include "commands/bench/command.hpp"
#include "commands/build/command.hpp"
#include "commands/check/command.hpp"
#include "commands/clean/command.hpp"
#include "commands/compat/command.hpp"
#include "commands/devices/command.hpp"
#include "commands/doctor/command.hpp"
#include "commands/env/command.hpp"
#include "commands/exec/command.hpp"
#include "commands/explain/command.hpp"
#include "commands/fetch/command.hpp"
#include "commands/inspect/command.hpp"
#include "commands/job/command.hpp"
#include "commands/new/command.hpp"
#include "commands/port/command.hpp"
#include "commands/profile/command.hpp"
#include "commands/run/command.hpp"
#include "commands/setup/command.hpp"
#include "commands/target/command.hpp"
#include "commands/toolchain/command.hpp"
#include "commands/undo/command.hpp"
#include "commands/verify/command.hpp"

namespace cuready::cli {

std::vector<CommandEntry> all_commands() {
  return {
      // The machine.
      {"check", "Prove this machine: diagnose, build, run on each GPU and verify", make_check},
      {"doctor", "Diagnose the machine, and a project", make_doctor},
      {"devices", "List the GPUs and their limits", make_devices},
      {"compat", "Say whether a combination works, and what fits it", make_compat},
      {"undo", "Take back the last change that cuready made", make_undo},
      {"clean", "Show what cuready's folders hold, and free what is safe to lose", make_clean},

      // Toolchains.
      {"toolchain", "Toolkits and compilers side by side, without root", nullptr},
      {"toolchain list", "Show the toolkits and compilers here, and which are chosen",
       make_toolchain_list},
      {"toolchain install", "Install a toolkit and compiler that fit this machine",
       make_toolchain_install},
      {"toolchain use", "Pin a toolchain in the project's cuready.toml", make_toolchain_use},
      {"toolchain remove", "Remove something that cuready installed", make_toolchain_remove},
      {"env", "Print the chosen toolchain as shell variables", make_env},
      {"exec", "Run a command with the chosen toolchain", make_exec},

      // Projects.
      {"setup", "Make an environment in which a PyTorch project and its extensions run",
       make_setup},
      {"new", "Start a project that builds and checks itself", make_new},
      {"build", "Build a project or a .cu file, and explain a failure", make_build},
      {"run", "Build, then run, and explain a failure", make_run},
      {"explain", "Name the root cause of a failed build or run, from its log", make_explain},
      {"port", "Rewrite an old CUDA project for today's toolkit and GPUs", make_port},
      {"verify", "Prove that a program runs, and computes what its old version did", make_verify},
      {"inspect", "Say whether a binary, library or wheel runs on a GPU", make_inspect},

      // Other machines.
      {"target", "Name other machines, on which --on then works", nullptr},
      {"target add", "Name a machine that SSH or Slurm reaches", make_target_add},
      {"target list", "Show the named machines", make_target_list},
      {"target remove", "Forget a named machine", make_target_remove},
      {"fetch", "Bring back results that runs have left on a target", make_fetch},
      {"job", "Programs that `run --detach` has left running on a target", nullptr},
      {"job list", "Show a target's jobs", make_job_list},
      {"job status", "Say whether a job runs, and how it ended", make_job_status},
      {"job output", "Print what a job has written so far", make_job_output},
      {"job wait", "Follow a job to its end, and fetch its results", make_job_wait},
      {"job cancel", "Stop a job", make_job_cancel},

      // Measurement.
      {"bench", "Time odd-even sort on the CPU and the GPU, beside its peers", make_bench},
      {"profile", "Show where a CUDA program's time goes, and which calls failed", make_profile},

      // cuready itself.
      {"manual", "Print the reference of all commands", make_manual},
      {"completion", "Print a shell's completion script", make_completion},
  };
}

}  // namespace cuready::cli
