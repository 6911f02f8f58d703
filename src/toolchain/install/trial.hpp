#pragma once

#include <span>
#include <string>

#include "toolchain/install/installer.hpp"

// What is asked of a part before it counts as installed.
namespace cuready {

/// The nvcc, g++, clang++ or cmake of a part that lies in `prefix`.
std::string main_program(const ToolchainPart& part, const std::string& prefix,
                         const System& system);

/// Starts that program, and returns the version that it gives, if it is the one asked for.
Attempt<Version> check_part_starts(const HostReader& host, const PartSpec& spec,
                                   const std::string& prefix);

/// Wheels have no libcuda.so to link against, so this builds one from the toolkit's cuda.h. It does
/// nothing for a toolkit that has its own.
Attempt<void> add_driver_stub(Host& host, const Toolchain& toolchain, const Staging& staging);

/// Compiles and links a kernel, with the header and library of each of `libraries`.
Attempt<void> compile_trial_kernel(Host& host, const Toolchain& toolchain,
                                   std::span<const LibraryRequest> libraries,
                                   const std::string& scratch);

}  // namespace cuready
