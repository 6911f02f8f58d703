#include "model/system.hpp"

#include <array>

namespace cuready {

std::string_view name_of(Platform platform) {
  constexpr std::array<std::string_view, 4> names = {"linux", "windows", "wsl", "jetson"};
  return names.at(static_cast<std::size_t>(platform));
}

std::optional<Platform> parse_platform(std::string_view name) {
  for (const Platform platform :
       {Platform::linux_pc, Platform::windows, Platform::wsl, Platform::jetson}) {
    if (name == name_of(platform)) {
      return platform;
    }
  }
  return std::nullopt;
}

}  // namespace cuready
