#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cuready::project {

/// A few bytes, as a table. The searches of std::string_view make a library call for each byte.
class ByteSet {
 public:
  /// A literal stands for the set of its bytes.
  consteval ByteSet(const char* members) {  // NOLINT(google-explicit-constructor)
    std::ranges::for_each(std::string_view(members), [this](char byte) { add(byte); });
  }
  explicit constexpr ByteSet(char only) { add(only); }

  [[nodiscard]] constexpr bool holds(char byte) const {
    const auto code = static_cast<unsigned char>(byte);
    return ((bits_[code / 64] >> (code % 64)) & 1U) != 0;
  }

  /// The first offset from `from` on whose byte is a member, or the text's size.
  [[nodiscard]] constexpr std::size_t first_in(std::string_view text, std::size_t from) const {
    return first_where(true, text, from);
  }
  /// The same for a byte that is no member.
  [[nodiscard]] constexpr std::size_t end_in(std::string_view text, std::size_t from) const {
    return first_where(false, text, from);
  }

 private:
  constexpr void add(char byte) {
    const auto code = static_cast<unsigned char>(byte);
    bits_[code / 64] |= std::uint64_t{1} << (code % 64);
  }

  [[nodiscard]] constexpr std::size_t first_where(bool is_member, std::string_view text,
                                                  std::size_t from) const {
    while (from < text.size() && holds(text[from]) != is_member) {
      ++from;
    }
    return std::min(from, text.size());
  }

  std::array<std::uint64_t, 4> bits_{};
};

inline constexpr ByteSet blanks = " \t\r\f\v";
inline constexpr ByteSet white_space = " \t\r\f\v\n";
inline constexpr ByteSet name_characters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

constexpr bool is_one_of(char byte, const ByteSet& set) {
  return set.holds(byte);
}

}  // namespace cuready::project
