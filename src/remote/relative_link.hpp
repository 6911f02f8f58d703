#pragma once

#include <string>
#include <string_view>

#include "util/path.hpp"

namespace cuready::remote {

/// The text for a link at `link` that leads to `target` wherever the tree of both is put. Both are
/// absolute.
inline std::string relative_link(std::string_view link, std::string_view target) {
  std::string climb;
  std::string common = path::parent(link);
  while (!path::is_within(target, common)) {
    climb += "../";
    common = path::parent(common);
  }
  return path::normalise(climb + (target == common ? "." : path::relative_to(target, common)));
}

}  // namespace cuready::remote
