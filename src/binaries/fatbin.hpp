#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "binaries/contents.hpp"
#include "util/byte_source.hpp"

namespace cuready::inspect {

/// The magic number, version 1 and a header size of 16.
inline constexpr std::string_view fatbin_magic("\x50\xED\x55\xBA\x01\x00\x10\x00", 8);

/// A container of images of one module, for several targets.
struct Fatbin {
  std::uint64_t offset = 0;
  /// Sorted, without repeats.
  std::vector<Image> images;
  /// Whether it starts like a fat binary and then breaks the format. If so, the rest is empty.
  bool damaged = false;
  bool has_code = true;
  bool uses_zstd = false;
  std::optional<BuiltWith> built_with;
};

/// Every fat binary anywhere in `bytes`, in one pass from start to end.
Result<std::vector<Fatbin>> find_fatbins(const SeekableBytes& bytes);

}  // namespace cuready::inspect
