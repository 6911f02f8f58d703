#pragma once

#include <string>
#include <string_view>

namespace cuready::explain {

/// Turns a log's bytes, in pieces of any size, into 8-bit text whose lines end in LF. Only UTF-16
/// must be decoded before the lines can be found. Other encodings pass through to clean_line(),
/// since a log may mix them from line to line.
class Decoder {
 public:
  /// The view lasts until the next call, or as long as `bytes` if that is sooner.
  std::string_view decode(std::string_view bytes);
  /// What was held back. Call it once, at the end.
  std::string_view finish();

 private:
  std::string_view decode_head();
  std::string_view convert(std::string_view bytes);

  bool has_read_head_ = false;
  /// For UTF-16, the byte order mark that each piece is decoded with.
  std::string_view mark_;
  bool lines_end_in_cr_ = false;
  /// The start of the log until that has been read; afterwards, half a UTF-16 unit.
  std::string held_;
  std::string text_;
};

}  // namespace cuready::explain
