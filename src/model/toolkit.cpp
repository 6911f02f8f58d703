#include "model/toolkit.hpp"

#include <array>

namespace cuready {

std::string_view name_of(ToolkitOrigin origin) {
  constexpr std::array<std::string_view, 6> names = {"CUDACXX", "CUDA_HOME", "PATH",
                                                     "cuready", "system",    "conda"};
  return names.at(static_cast<std::size_t>(origin));
}

std::string describe(const Toolkit& toolkit) {
  return toolkit.version.size() > 0 ? "CUDA " + toolkit.version.text() + " (" + toolkit.root + ")"
                                    : toolkit.nvcc;
}

}  // namespace cuready
