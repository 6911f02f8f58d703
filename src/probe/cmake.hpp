#pragma once

#include <vector>

#include "host/survey.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// The CMake that a shell runs, then those that cuready installed.
void probe_cmake(Survey& survey, std::vector<CMakeProgram>& cmakes);

/// Adds one more, if it answers as CMake does.
void examine_cmake(Survey& survey, const FileInfo& file, std::vector<CMakeProgram>& cmakes);

}  // namespace cuready
