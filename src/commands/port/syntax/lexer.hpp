#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cuready::port {

enum class TokenKind : std::uint8_t {
  /// Closes a file's code and each of its directives. It has no text.
  end,
  identifier,
  number,
  /// With its prefix and quotes; raw strings too.
  string,
  character,
  /// The `<name>` of an `#include`.
  header_name,
  punctuator,
};

/// The bytes [begin, end) of a file.
struct Lexeme {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  TokenKind kind = TokenKind::end;
  /// First on its line, after spliced lines are joined.
  bool starts_line = false;
};

/// Splits C, C++ or CUDA text, in any ASCII-based encoding. It never fails and loses nothing:
/// the gaps between lexemes are exactly the white space, comments and line splices.
/// As in GCC, an unclosed quote ends with its line.
std::vector<Lexeme> lex(std::string_view bytes);

}  // namespace cuready::port
