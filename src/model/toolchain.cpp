#include "model/toolchain.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuready {

std::vector<std::string> gencode_flags(std::span<const Arch> archs) {
  std::vector<std::string> flags;
  for (const Arch& arch : archs) {
    flags.push_back(fmt::format("-gencode=arch={},code={}", arch.compute(), arch.sm()));
  }
  if (!archs.empty()) {
    const std::string newest = std::ranges::max(archs).compute();
    flags.push_back(fmt::format("-gencode=arch={0},code={0}", newest));
  }
  return flags;
}

std::string describe(const Toolchain& toolchain) {
  return fmt::format("CUDA {}, {}, {}", toolchain.toolkit.version.text(),
                     toolchain.compiler.id.display(), join_archs(toolchain.archs, " "));
}

}  // namespace cuready
