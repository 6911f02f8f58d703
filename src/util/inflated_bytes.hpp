#pragma once

#include <cstdint>
#include <memory>

#include "util/byte_range.hpp"

namespace cuready {

/// A raw deflate stream inside other bytes, with what it should unpack to.
struct DeflatedRange {
  ByteRange packed;
  std::uint64_t size = 0;
  std::uint32_t crc = 0;
};

/// The unpacked bytes, readable anywhere in about 20 MB of memory however large they are.
///
/// Reading forwards is cheap, and a jump back resumes from one of at most 256 saved states. The
/// CRC is checked when the end is reached. A reader that jumps about so much that the stream has
/// been unpacked several times over gets an error, which bounds the time. `whole` must outlive the
/// result, which is not for concurrent use.
std::unique_ptr<SeekableBytes> open_inflated(const SeekableBytes& whole,
                                             const DeflatedRange& range);

}  // namespace cuready
