#include "port/line_table.hpp"

#include <algorithm>

namespace cuready::port {

LineTable::LineTable(std::string_view bytes) : starts_{0} {
  for (auto end = bytes.find('\n'); end != std::string_view::npos;
       end = bytes.find('\n', end + 1)) {
    starts_.push_back(end + 1);
  }
}

std::size_t LineTable::line_of(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin());
}

std::size_t LineTable::start_of(std::size_t line) const {
  return starts_[std::clamp<std::size_t>(line, 1, starts_.size()) - 1];
}

}  // namespace cuready::port
