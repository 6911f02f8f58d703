#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "output/style.hpp"

namespace cuready {

/// A table of measurements under a bold heading row. The columns from `first_figure` on are aligned
/// to the right, except the last `text_columns_after` of them. Figures must be ASCII.
std::string format_figure_table(std::vector<std::vector<std::string>> rows, const Style& style,
                                std::size_t first_figure = 1, std::size_t text_columns_after = 0);

}  // namespace cuready
