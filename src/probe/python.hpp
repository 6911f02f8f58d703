#pragma once

#include <optional>

#include "host/survey.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// The active Python's PyTorch and NVIDIA wheels. Nothing is run or imported.
void probe_python(Survey& survey, std::optional<Python>& python);
/// The same for the Python that this absolute path starts.
void probe_python_at(Survey& survey, const std::string& program, std::optional<Python>& python);

}  // namespace cuready
