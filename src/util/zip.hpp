#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "util/byte_source.hpp"

namespace cuready {

/// An entry of a zip archive's directory.
struct ZipMember {
  std::string name;
  std::uint64_t size = 0;
  std::uint64_t packed_size = 0;
  std::uint64_t header_offset = 0;
  std::uint32_t crc = 0;
  std::uint16_t method = 0;
  bool encrypted = false;
};

/// The files of a zip or zip64 archive, without its directories. Members that claim more packed
/// bytes than the archive has, as a zip bomb's do, are an error.
Result<std::vector<ZipMember>> list_zip(const SeekableBytes& archive);

/// A stored or deflated member of any size, in bounded memory. `archive` must outlive the result.
Result<std::unique_ptr<SeekableBytes>> open_zip_member(const SeekableBytes& archive,
                                                       const ZipMember& member);

}  // namespace cuready
