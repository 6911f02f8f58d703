#pragma once

#include "model/diagnosis.hpp"

namespace cuready {

/// Adds to the area what the inventory knows of the Python packages that have GPU code or link to
/// PyTorch: whether each serves the GPUs, finds its libraries and was built for this PyTorch.
void judge_python_packages(const Inventory& inventory, Area& area);

}  // namespace cuready
