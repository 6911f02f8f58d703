#pragma once

#include <string>
#include <vector>

#include "binaries/contents.hpp"
#include "binaries/target.hpp"
#include "model/finding.hpp"

// What a binary needs of a machine, apart from a fitting GPU and its libraries.
namespace cuready::inspect {

/// The CPUs that the binaries inside are for.
std::vector<std::string> cpus_of(const Contents& contents);
/// The newest glibc that any of them needs.
std::optional<Version> glibc_of(const Contents& contents);
bool is_for_windows(const Contents& contents);

/// The CPU and glibc.
std::vector<Finding> check_system(const Contents& contents, const std::string& name,
                                  const MachineFacts& target);

/// Whether the driver runs machine code of the CUDA that built the binary.
std::vector<Finding> check_runtime(const Binary& binary, const DriverFacts& driver);

/// Whether that CUDA exists for a Jetson board.
std::vector<Finding> check_board_runtime(const Binary& binary, const NamedGpu& gpu,
                                         const DriverFacts& driver);

}  // namespace cuready::inspect
