#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace cuready {

enum class ByteOrder : std::uint8_t { little, big };

/// The fields of a binary structure, by offset. Whatever lies past its end reads as zero, so no
/// offset is unsafe. It does not own the bytes.
class BinaryRecord {
 public:
  explicit BinaryRecord(std::string_view bytes, ByteOrder order = ByteOrder::little)
      : bytes_(bytes), order_(order) {}

  [[nodiscard]] std::uint64_t number(std::size_t offset, std::size_t width) const {
    if (offset > bytes_.size() || width > bytes_.size() - offset) {
      return 0;
    }
    std::uint64_t value = 0;
    for (std::size_t step = 0; step < width; ++step) {
      const std::size_t place = order_ == ByteOrder::big ? step : width - 1 - step;
      value = (value << 8U) | static_cast<unsigned char>(bytes_[offset + place]);
    }
    return value;
  }

  [[nodiscard]] std::uint64_t u8(std::size_t offset) const { return number(offset, 1); }
  [[nodiscard]] std::uint64_t u16(std::size_t offset) const { return number(offset, 2); }
  [[nodiscard]] std::uint64_t u32(std::size_t offset) const { return number(offset, 4); }
  [[nodiscard]] std::uint64_t u64(std::size_t offset) const { return number(offset, 8); }

  /// At most `limit` bytes.
  [[nodiscard]] std::string_view bytes(std::size_t offset, std::size_t limit) const {
    return bytes_.substr(std::min(offset, bytes_.size()), limit);
  }

  /// Like bytes(), but it stops at a NUL.
  [[nodiscard]] std::string_view text(std::size_t offset, std::size_t limit) const {
    const std::string_view field = bytes(offset, limit);
    return field.substr(0, field.find('\0'));
  }

  /// The structure that starts at `offset`.
  [[nodiscard]] BinaryRecord at(std::size_t offset) const {
    return BinaryRecord(bytes(offset, std::string_view::npos), order_);
  }

 private:
  std::string_view bytes_;
  ByteOrder order_;
};

}  // namespace cuready
