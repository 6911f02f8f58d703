#include "output/figure_table.hpp"

#include <algorithm>

namespace cuready {

std::string format_figure_table(std::vector<std::vector<std::string>> rows, const Style& style,
                                std::size_t first_figure, std::size_t text_columns_after) {
  const std::size_t columns = rows.front().size();
  for (std::size_t column = first_figure; column + text_columns_after < columns; ++column) {
    std::size_t width = 0;
    for (auto& row : rows) {
      row.resize(columns);
      width = std::max(width, row[column].size());
    }
    for (auto& row : rows) {
      row[column].insert(0, width - row[column].size(), ' ');
    }
  }
  const std::string text = format_table(rows);
  const std::size_t heading_end = text.find('\n');
  return style.bold(text.substr(0, heading_end)) + text.substr(heading_end);
}

}  // namespace cuready
