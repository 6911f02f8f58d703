#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compat/causes.hpp"
#include "model/toolkit.hpp"

// Toolkit, host compiler, C++ standard, glibc and CMake against each other.
namespace cuready {

/// Whether nvcc works with this host compiler and the glibc that it brings. `known` adds to what
/// the findings can say, such as "fitting_compiler".
std::vector<Finding> check_compiler(const Toolkit& toolkit, const Compiler& compiler,
                                    const CauseValues& known = {});

/// A warning, if `cuda` names a release of which only the later updates work with `compiler`.
std::vector<Finding> check_update(const Version& cuda, const CompilerId& compiler);

std::vector<Finding> check_glibc(const Toolkit& toolkit, const Version& glibc,
                                 CauseValues known = {});

/// Whether the toolkit, and the compiler if there is one, take this C++ standard.
std::vector<Finding> check_standard(const Version& cuda, const std::optional<CompilerId>& compiler,
                                    int standard);

/// Warnings only: an old CMake lacks features, and still builds many projects.
std::vector<Finding> check_cmake(const Version& cmake, const std::optional<Version>& cuda,
                                 std::optional<int> standard);

/// Returns an error if this CMake rejects the name of one of the targets.
std::vector<Finding> check_cmake_targets(const Version& cmake, std::span<const Arch> targets);

/// The newest MSVC that passes both the toolkit's gate and that of Microsoft's library.
std::optional<Version> newest_msvc(const Toolkit& toolkit);

}  // namespace cuready
