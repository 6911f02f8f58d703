#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/version.hpp"

namespace cuready {

/// The kinds of machine whose CUDA rules differ.
enum class Platform : std::uint8_t { linux_pc, windows, wsl, jetson };

/// "linux", "windows", "wsl" or "jetson".
std::string_view name_of(Platform platform);
std::optional<Platform> parse_platform(std::string_view name);

struct JetsonBoard {
  std::string model;
  /// "tegra210". Unlike the model's name, it tells a Nano from an Orin Nano.
  std::string soc;
  std::optional<Version> l4t;
};

/// The operating system.
struct System {
  Platform platform = Platform::linux_pc;
  /// "Ubuntu 22.04.4 LTS".
  std::string name;
  /// os-release's ID, then its ID_LIKE: {"ubuntu", "debian"}.
  std::vector<std::string> families;
  /// os-release's VERSION_ID.
  std::string release;
  std::string kernel;
  /// "x86_64" or "aarch64".
  std::string cpu;
  std::optional<Version> glibc;
  bool in_container = false;
  bool secure_boot = false;
  std::optional<JetsonBoard> jetson;
};

}  // namespace cuready
