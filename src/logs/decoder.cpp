#include "logs/decoder.hpp"

#include <algorithm>
#include <utility>

#include "util/encoding.hpp"
#include "util/text.hpp"

namespace cuready::explain {
namespace {

/// How much of a log decides its line ends.
constexpr std::size_t head_size = 8192;

/// The byte order mark that a log in UTF-16 has, or that its first character stands in for.
std::string_view utf16_mark(std::string_view head) {
  constexpr std::string_view little = "\xFF\xFE";
  constexpr std::string_view big = "\xFE\xFF";
  if (head.starts_with(little) || head.find('\0') == 1) {
    return little;
  }
  return head.starts_with(big) || head.find_first_not_of('\0') == 1 ? big : "";
}

}  // namespace

std::string_view Decoder::decode(std::string_view bytes) {
  if (has_read_head_) {
    return convert(bytes);
  }
  held_ += bytes;
  return held_.size() < head_size ? std::string_view() : decode_head();
}

std::string_view Decoder::finish() {
  return has_read_head_ ? std::string_view() : decode_head();
}

std::string_view Decoder::decode_head() {
  const std::string bytes = std::exchange(held_, {});
  const std::string_view head = std::string_view(bytes).substr(0, head_size);
  has_read_head_ = true;
  mark_ = utf16_mark(head);
  lines_end_in_cr_ = contains(head, "\r") && !contains(head, "\n");
  text_ = std::string(convert(bytes));
  return text_;
}

std::string_view Decoder::convert(std::string_view bytes) {
  if (mark_.empty() && !lines_end_in_cr_) {
    return bytes;
  }
  text_ = held_.append(bytes);
  held_.erase(0, mark_.empty() ? held_.size() : held_.size() / 2 * 2);
  if (!mark_.empty()) {
    text_ = decode_text(std::string(mark_).append(text_, 0, text_.size() - held_.size()));
  }
  if (lines_end_in_cr_) {
    std::ranges::replace(text_, '\r', '\n');
  }
  return text_;
}

}  // namespace cuready::explain
