#include "logs/decoder.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "logs/characters.hpp"
#include "util/text.hpp"

namespace cuready::explain {
namespace {

/// How much of a log decides its encoding and its line ends.
constexpr std::size_t head_size = 8192;

/// Whether zeros are common at even or at odd offsets alone, as ASCII's high bytes make them in
/// UTF-16.
bool has_high_bytes_at(std::string_view head, std::size_t offset) {
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at < head.size(); ++at) {
    zeros.at(at % 2) += head[at] == '\0' ? 1 : 0;
  }
  return zeros.at(offset) * 10 > head.size() && zeros.at(offset) > zeros.at(1 - offset) * 4;
}

}  // namespace

std::string_view Decoder::decode(std::string_view bytes) {
  if (encoding_ != Encoding::undecided) {
    return convert(bytes);
  }
  held_ += bytes;
  return held_.size() < head_size ? std::string_view() : decode_head();
}

std::string_view Decoder::finish() {
  return encoding_ == Encoding::undecided ? decode_head() : std::string_view();
}

std::string_view Decoder::decode_head() {
  const std::string bytes = std::exchange(held_, {});
  const std::string_view head = std::string_view(bytes).substr(0, head_size);
  if (head.starts_with("\xFF\xFE") || has_high_bytes_at(head, 1)) {
    encoding_ = Encoding::utf16_little;
  } else if (head.starts_with("\xFE\xFF") || has_high_bytes_at(head, 0)) {
    encoding_ = Encoding::utf16_big;
  } else {
    encoding_ = Encoding::eight_bit;
  }
  lines_end_in_cr_ = contains(head, "\r") && !contains(head, "\n");
  text_ = std::string(convert(bytes));
  return text_;
}

std::string_view Decoder::convert(std::string_view bytes) {
  if (encoding_ == Encoding::eight_bit && !lines_end_in_cr_) {
    return bytes;
  }
  text_.clear();
  if (encoding_ == Encoding::eight_bit) {
    text_ = bytes;
  } else {
    append_utf16(bytes);
  }
  if (lines_end_in_cr_) {
    std::ranges::replace(text_, '\r', '\n');
  }
  return text_;
}

void Decoder::append_utf16(std::string_view bytes) {
  held_ += bytes;
  const std::size_t high = encoding_ == Encoding::utf16_little ? 1 : 0;
  std::size_t at = 0;
  for (; at + 1 < held_.size(); at += 2) {
    const auto unit =
        static_cast<char16_t>(byte_of(held_[at + high]) << 8U | byte_of(held_[at + 1 - high]));
    if (unit < 0x80) {
      text_ += static_cast<char>(unit);
    } else {
      append_utf8(text_, unit);
    }
  }
  held_.erase(0, at);
}

}  // namespace cuready::explain
