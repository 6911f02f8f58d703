#pragma once

#include <algorithm>
#include <string_view>

namespace cuready {

/// How many of the last bytes of `text` are a start of `wanted`, short of all of it: what a search
/// through a stream must keep for the next piece.
inline std::size_t length_of_open_match(std::string_view text, std::string_view wanted) {
  std::size_t length = wanted.empty() ? 0 : std::min(text.size(), wanted.size() - 1);
  while (length > 0 && !text.ends_with(wanted.substr(0, length))) {
    --length;
  }
  return length;
}

}  // namespace cuready
