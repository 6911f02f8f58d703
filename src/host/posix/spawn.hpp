#pragma once

#include <sys/types.h>

#include <functional>

#include "host/posix/descriptor.hpp"
#include "host/questions.hpp"

namespace cuready::posix {

/// Neither end outlives an exec.
struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Pipe make_pipe();

/// Forks, calls `arrange` in the new process, and there starts `command`. The error is the outcome
/// of a program that was not started.
tl::expected<pid_t, Outcome> spawn(const Command& command, const Environment& base,
                                   const std::function<void()>& arrange);

/// What waitpid's `status` says.
Outcome outcome_of_wait(int status);

}  // namespace cuready::posix
