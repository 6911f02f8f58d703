#include "commands/port/syntax/lexer.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

namespace cuready::port {
namespace {

constexpr std::size_t longest_raw_delimiter = 16;

/// Longest first.
constexpr auto long_punctuators = std::to_array<std::string_view>(
    {"<<<", ">>>", "<<=", ">>=", "...", "::", "->", "##", "==", "!=", "<=", ">=", "+=",
     "-=",  "*=",  "/=",  "%=",  "&=",  "|=", "^=", "++", "--", "&&", "||", "<<", ">>"});

bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

bool is_word_byte(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || is_digit(byte) ||
         byte == '_' || byte == '$' || static_cast<unsigned char>(byte) >= 0x80;
}

bool is_line_end(char byte) {
  return byte == '\n' || byte == '\r';
}

bool is_encoding_prefix(std::string_view word) {
  return word.empty() || word == "L" || word == "u" || word == "U" || word == "u8";
}

class Lexer {
 public:
  explicit Lexer(std::string_view bytes)
      : bytes_(bytes), at_(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0) {}

  std::vector<Lexeme> run() {
    for (skip_gap(); at_ < bytes_.size(); skip_gap()) {
      const auto begin = static_cast<std::uint32_t>(at_);
      const TokenKind kind = scan();
      lexemes_.push_back({begin, static_cast<std::uint32_t>(at_), kind, new_line_});
      new_line_ = false;
    }
    return std::move(lexemes_);
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < bytes_.size() ? bytes_[at_ + ahead] : '\0';
  }

  void skip_past(std::string_view closer, std::size_t from) {
    const auto found = bytes_.find(closer, from);
    at_ = found == std::string_view::npos ? bytes_.size() : found + closer.size();
  }

  /// Compilers allow blanks between the backslash and the line's end.
  bool skip_splice() {
    if (peek() != '\\') {
      return false;
    }
    std::size_t length = 1;
    while (peek(length) == ' ' || peek(length) == '\t') {
      ++length;
    }
    if (!is_line_end(peek(length))) {
      return false;
    }
    at_ += length + (peek(length) == '\r' && peek(length + 1) == '\n' ? 2 : 1);
    return true;
  }

  void skip_line_comment() {
    while (at_ < bytes_.size() && !is_line_end(peek())) {
      at_ += skip_splice() ? 0 : 1;
    }
  }

  void skip_gap() {
    while (at_ < bytes_.size()) {
      if (static_cast<unsigned char>(peek()) <= ' ') {
        new_line_ = new_line_ || is_line_end(peek());
        ++at_;
      } else if (peek() == '/' && peek(1) == '/') {
        skip_line_comment();
      } else if (peek() == '/' && peek(1) == '*') {
        skip_past("*/", at_ + 2);
      } else if (!skip_splice()) {
        return;
      }
    }
  }

  TokenKind scan() {
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
      return scan_number();
    }
    if (is_word_byte(peek()) || peek() == '"' || peek() == '\'') {
      return scan_word_or_literal();
    }
    if (peek() == '<' && follows_include()) {
      scan_quoted('>', false);
      return TokenKind::header_name;
    }
    at_ += punctuator_length();
    return TokenKind::punctuator;
  }

  [[nodiscard]] std::size_t punctuator_length() const {
    if (std::string_view("<>.:=#+-&|").find(peek(1)) == std::string_view::npos) {
      return 1;
    }
    const std::string_view rest = bytes_.substr(at_);
    const auto* found = std::ranges::find_if(
        long_punctuators, [&](std::string_view text) { return rest.starts_with(text); });
    return found == long_punctuators.end() ? 1 : found->size();
  }

  [[nodiscard]] bool follows_include() const {
    if (new_line_ || lexemes_.size() < 2) {
      return false;
    }
    const Lexeme& hash = lexemes_[lexemes_.size() - 2];
    return hash.starts_line && bytes_[hash.begin] == '#' &&
           bytes_.substr(lexemes_.back().begin).starts_with("include");
  }

  TokenKind scan_number() {
    for (++at_;; ++at_) {
      const bool after_exponent =
          std::string_view("eEpP").find(bytes_[at_ - 1]) != std::string_view::npos;
      const bool sign = after_exponent && (peek() == '+' || peek() == '-');
      const bool separator = peek() == '\'' && is_word_byte(peek(1));
      if (!is_word_byte(peek()) && peek() != '.' && !sign && !separator) {
        return TokenKind::number;
      }
    }
  }

  TokenKind scan_word_or_literal() {
    const std::size_t begin = at_;
    while (is_word_byte(peek())) {
      ++at_;
    }
    const std::string_view word = bytes_.substr(begin, at_ - begin);
    const char quote = peek();
    if (quote == '"' && word.ends_with('R') &&
        is_encoding_prefix(word.substr(0, word.size() - 1)) && scan_raw_string()) {
      return TokenKind::string;
    }
    if ((quote == '"' || quote == '\'') && is_encoding_prefix(word)) {
      scan_quoted(quote, true);
      return quote == '"' ? TokenKind::string : TokenKind::character;
    }
    return TokenKind::identifier;
  }

  bool scan_raw_string() {
    const std::string_view head = bytes_.substr(at_ + 1, longest_raw_delimiter + 1);
    const auto open = head.find('(');
    if (open == std::string_view::npos) {
      return false;
    }
    skip_past(")" + std::string(head.substr(0, open)) + '"', at_ + open + 2);
    return true;
  }

  void scan_quoted(char closer, bool has_escapes) {
    ++at_;
    while (at_ < bytes_.size() && !is_line_end(peek()) && peek() != closer) {
      if (!skip_splice()) {
        at_ += has_escapes && peek() == '\\' ? 2 : 1;
      }
    }
    at_ = std::min(bytes_.size(), at_ + (peek() == closer ? 1 : 0));
  }

  std::string_view bytes_;
  std::size_t at_;
  bool new_line_ = true;
  std::vector<Lexeme> lexemes_;
};

}  // namespace

std::vector<Lexeme> lex(std::string_view bytes) {
  return Lexer(bytes).run();
}

}  // namespace cuready::port
