// Follows what comes back from the GPU: copies to the host, and managed memory as it is freed.
#pragma once

#include <cupti.h>

#include <cstdint>
#include <string>

namespace profiler {

/// The files of the log start with `stem`. Until this is called the others do nothing.
void start_readbacks(const std::string& stem, std::uint64_t most_bytes);

void note_launch_for_readbacks(const char* kernel);
/// For the entry and the exit of each call to the driver, through which the runtime copies too. It
/// may call the driver itself.
void follow_readback(const CUpti_CallbackData& call, std::uint32_t thread);
/// For the managed memory that a program leaves to its exit.
void log_remaining_managed_memory();
/// Lines for the process's totals.
std::string save_readbacks();

}  // namespace profiler
