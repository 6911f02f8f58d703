#pragma once

#include "host/survey.hpp"
#include "model/toolkit.hpp"

namespace cuready {

/// Asks `toolkit.nvcc` and its headers for the rest. What they do not tell comes from the tables.
/// `toolkit` must stay where it is until the survey has finished.
void examine_toolkit(Survey& survey, Toolkit& toolkit);

}  // namespace cuready
