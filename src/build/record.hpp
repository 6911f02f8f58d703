#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/host.hpp"

namespace cuready::build {

inline constexpr std::string_view record_name = "cuready-build.toml";

/// What the last build in a place used and made.
struct BuildRecord {
  /// A fingerprint of the toolchain and settings. Under another, nothing built may be reused.
  std::string key;
  /// For a lone source: every file that it includes, and a fingerprint of their sizes and times.
  std::vector<std::string> inputs;
  std::string inputs_state;
  std::vector<std::string> programs;

  bool operator==(const BuildRecord&) const = default;
};

std::string format_build_record(const BuildRecord& record);
/// Nothing for one that is damaged or of another version, which only costs a rebuild.
std::optional<BuildRecord> parse_build_record(std::string_view text);

std::optional<BuildRecord> load_record(const HostReader& host, const std::string& directory);
Result<void> save_record(Host& host, const std::string& directory, const BuildRecord& record);

}  // namespace cuready::build
