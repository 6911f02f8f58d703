#include "util/byte_source.hpp"

#include <fmt/format.h>

namespace cuready {

Result<std::string> SeekableBytes::read_at(std::uint64_t offset, std::uint64_t count) const {
  if (offset > size() || count > size() - offset) {
    return failure(ErrorKind::unrecognised,
                   fmt::format("it is truncated or malformed: {} bytes at offset {} pass its end "
                               "at {}",
                               count, offset, size()));
  }
  return read_range(offset, count);
}

Result<std::size_t> StringStream::read(std::span<char> buffer) {
  const std::size_t count = bytes_.copy(buffer.data(), buffer.size(), position_);
  position_ += count;
  return count;
}

}  // namespace cuready
