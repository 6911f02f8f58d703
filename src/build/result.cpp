#include "build/result.hpp"

#include <array>

namespace cuready {

std::string_view name_of(BuildSystem system) {
  constexpr std::array<std::string_view, 6> names = {"command",  "cmake",  "make",
                                                     "setup.py", "source", "msbuild"};
  return names.at(static_cast<std::size_t>(system));
}

}  // namespace cuready
