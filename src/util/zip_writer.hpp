#pragma once

#include <span>
#include <string>

namespace cuready {

struct ZipEntry {
  /// ASCII, with `/` between names.
  std::string name;
  std::string bytes;
};

/// An uncompressed zip archive, the same for the same entries. There must be fewer than 65,535 of
/// them, and less than 4 GiB in all.
std::string make_zip(std::span<const ZipEntry> entries);

}  // namespace cuready
