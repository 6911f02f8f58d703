#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cuready {

/// A stable name for a sequence of byte strings (64-bit FNV-1a), for cache keys and for noticing
/// change. It is no defence against someone who wants a collision.
class Fingerprint {
 public:
  Fingerprint& add(std::string_view bytes);
  /// Sixteen hexadecimal digits.
  [[nodiscard]] std::string text() const;

 private:
  std::uint64_t state_ = 0xCBF29CE484222325;
};

}  // namespace cuready
