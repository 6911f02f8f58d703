#pragma once

#include <cstddef>
#include <optional>

#include "commands/port/engine/engine.hpp"

// Code that is compiled for compute_60 keeps the lockstep of its warps on any later GPU.
namespace cuready::port {

/// How many notes are about the lanes of a warp, and less than exact.
std::size_t places_of_unproven_warps(const PortOutcome& outcome);

/// The newest release that compiles both for compute_60 and for the target's GPUs.
std::optional<Version> release_with_lockstep(const PortTarget& target);

}  // namespace cuready::port
