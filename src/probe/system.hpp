#pragma once

#include "host/survey.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// The distribution, glibc, WSL, containers, Secure Boot and Jetson boards.
void probe_system(Survey& survey, System& system);

/// The variables that bear on CUDA, and the paths in them that do not exist.
void probe_environment(Survey& survey, Inventory& inventory);

}  // namespace cuready
