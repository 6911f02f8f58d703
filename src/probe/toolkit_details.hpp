#pragma once

#include <string_view>

#include "host/survey.hpp"
#include "model/toolkit.hpp"

namespace cuready {

/// Beside the bin of one of cuready's wrappers, the file that holds the real nvcc's path.
inline constexpr std::string_view wrapped_nvcc_note = "real-nvcc";

/// Asks `toolkit.nvcc` and its headers for the rest. What they do not tell comes from the tables.
/// `toolkit` must stay where it is until the survey has finished.
void examine_toolkit(Survey& survey, Toolkit& toolkit);

}  // namespace cuready
