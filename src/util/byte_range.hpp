#pragma once

#include <cstdint>
#include <string>

#include "util/byte_source.hpp"

namespace cuready {

struct ByteRange {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  [[nodiscard]] bool holds(std::uint64_t position) const {
    return position >= offset && position - offset < size;
  }
  /// Whether it ends at or before `end`. No sum can overflow.
  [[nodiscard]] bool ends_by(std::uint64_t end) const {
    return offset <= end && size <= end - offset;
  }
};

/// A part of other bytes, which must outlive it.
class SlicedBytes final : public SeekableBytes {
 public:
  SlicedBytes(const SeekableBytes& whole, ByteRange range) : whole_(&whole), range_(range) {}
  [[nodiscard]] std::uint64_t size() const override { return range_.size; }

 private:
  [[nodiscard]] Result<std::string> read_range(std::uint64_t offset,
                                               std::size_t count) const override {
    return whole_->read_at(range_.offset + offset, count);
  }

  const SeekableBytes* whole_;
  ByteRange range_;
};

/// Like read_at(), but fewer bytes come back where the end is nearer than `limit`.
inline Result<std::string> read_up_to(const SeekableBytes& bytes, std::uint64_t offset,
                                      std::uint64_t limit) {
  const std::uint64_t left = offset < bytes.size() ? bytes.size() - offset : 0;
  return bytes.read_at(offset, limit < left ? limit : left);
}

/// The error for bytes that break their format. `what` continues "it is truncated or malformed: ".
inline tl::unexpected<Error> malformed(const std::string& what) {
  return failure(ErrorKind::unrecognised, "it is truncated or malformed: " + what);
}

}  // namespace cuready
