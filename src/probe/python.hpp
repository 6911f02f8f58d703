#pragma once

#include <optional>

#include "host/survey.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// The active Python's PyTorch and NVIDIA wheels. Nothing is run or imported.
void probe_python(Survey& survey, std::optional<Python>& python);

}  // namespace cuready
