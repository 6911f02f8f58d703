#pragma once

#include <string>
#include <vector>

#include "host/survey.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// CUDA's libraries in LD_LIBRARY_PATH and in the loader's cache, in the loader's order. On
/// Windows, those on PATH.
void probe_loader_path(Survey& survey, std::vector<SharedLibrary>& libraries);

/// Adds those in `directory`, which the loader may not know. Run it after probe_loader_path().
void probe_library_directory(Survey& survey, const std::string& directory,
                             std::vector<SharedLibrary>& libraries);

}  // namespace cuready
