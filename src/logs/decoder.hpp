#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cuready::explain {

/// Turns a log's bytes, in pieces of any size, into 8-bit text whose lines end in LF. UTF-16
/// becomes UTF-8, with or without a byte order mark. Other encodings pass through, since a log
/// may mix them from line to line.
class Decoder {
 public:
  /// The view lasts until the next call, or as long as `bytes` if that is sooner.
  std::string_view decode(std::string_view bytes);
  /// What was held back. Call it once, at the end.
  std::string_view finish();

 private:
  enum class Encoding : std::uint8_t { undecided, eight_bit, utf16_little, utf16_big };

  std::string_view decode_head();
  std::string_view convert(std::string_view bytes);
  void append_utf16(std::string_view bytes);

  Encoding encoding_ = Encoding::undecided;
  bool lines_end_in_cr_ = false;
  /// The start of the log while the encoding is undecided; afterwards, half a UTF-16 unit.
  std::string held_;
  std::string text_;
};

}  // namespace cuready::explain
