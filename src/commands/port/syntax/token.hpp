#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "commands/port/syntax/lexer.hpp"

namespace cuready::port {

class CodeFile;

/// A lexeme and its place in a file's structure. Links are indices; 0 is an `end` token.
struct TokenRecord {
  Lexeme lexeme;
  std::uint32_t partner = 0;
  std::uint32_t enclosing = 0;
  std::uint32_t branch = 0;
};

/// What the tokens of one file refer to.
struct TokenTable {
  const CodeFile* file = nullptr;
  std::string_view bytes;
  std::span<const TokenRecord> records;
};

/// A cursor on a CodeFile. A file's code is one run of tokens, as if its directives were not there,
/// and each directive is a run of its own. Moving off a run gives a false token, which stays false.
class Token {
 public:
  Token() = default;
  Token(const CodeFile& file, std::uint32_t index);

  explicit operator bool() const { return kind() != TokenKind::end; }
  auto operator<=>(const Token&) const = default;

  /// For the token of an empty span, an empty file with no path, which no edit fits.
  [[nodiscard]] const CodeFile& file() const;
  [[nodiscard]] std::uint32_t index() const { return index_; }
  [[nodiscard]] TokenKind kind() const { return record().lexeme.kind; }
  [[nodiscard]] std::size_t begin() const { return record().lexeme.begin; }
  [[nodiscard]] std::size_t end() const { return record().lexeme.end; }
  [[nodiscard]] bool starts_line() const { return record().lexeme.starts_line; }
  /// The number of the innermost `#if` branch around the token.
  [[nodiscard]] std::uint32_t branch() const { return record().branch; }
  [[nodiscard]] std::string_view text() const {
    const Lexeme& lexeme = record().lexeme;
    return *this ? std::string_view(&table_->bytes[lexeme.begin], lexeme.end - lexeme.begin) : "";
  }

  [[nodiscard]] bool is(std::string_view spelling) const { return spells(text(), spelling); }
  [[nodiscard]] bool is_any(std::initializer_list<std::string_view> spellings) const {
    const std::string_view own = text();
    return std::ranges::any_of(spellings,
                               [own](std::string_view each) { return spells(own, each); });
  }
  [[nodiscard]] bool is_identifier() const { return kind() == TokenKind::identifier; }
  [[nodiscard]] bool in_directive() const;

  [[nodiscard]] Token next() const { return *this ? at(index_ + 1) : *this; }
  [[nodiscard]] Token previous() const { return *this ? at(index_ - 1) : *this; }
  /// The other one of a pair of `()`, `[]` or `{}`.
  [[nodiscard]] Token partner() const { return *this ? at(record().partner) : *this; }
  /// The opener of the innermost pair that the token is inside.
  [[nodiscard]] Token enclosing() const { return *this ? at(record().enclosing) : *this; }
  /// The next token; from an opener, the one after its partner.
  [[nodiscard]] Token skip() const { return record().partner > index_ ? partner().next() : next(); }

 private:
  friend class TokenSpan;

  /// Most tokens differ in their first byte, which spares a call of memcmp.
  static bool spells(std::string_view own, std::string_view spelling) {
    return own.size() == spelling.size() && (own.empty() || own.front() == spelling.front()) &&
           (own.size() == 1 || own == spelling);
  }

  [[nodiscard]] const TokenRecord& record() const {
    static constexpr TokenRecord none;
    return table_ == nullptr ? none : table_->records[index_];
  }
  [[nodiscard]] Token at(std::uint32_t index) const {
    Token token = *this;
    token.index_ = index;
    return token;
  }

  const TokenTable* table_ = nullptr;
  std::uint32_t index_ = 0;
};

/// Consecutive tokens of one run.
class TokenSpan {
 public:
  class Iterator {
   public:
    using difference_type = std::ptrdiff_t;
    using value_type = Token;

    Iterator() = default;
    explicit Iterator(Token token) : token_(token) {}
    Token operator*() const { return token_; }
    Iterator& operator++() {
      token_ = token_.at(token_.index() + 1);
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator&) const = default;

   private:
    Token token_;
  };

  TokenSpan() = default;
  /// From `first` up to, but without, `stop`. Empty unless `stop` comes later.
  TokenSpan(Token first, Token stop) : first_(first), stop_(first && first < stop ? stop : first) {}

  /// What stands between an opener and its partner.
  static TokenSpan inside(Token opener) { return {opener.next(), opener.partner()}; }
  /// From `first` to the end of its run.
  static TokenSpan rest(Token first);

  [[nodiscard]] Iterator begin() const { return Iterator(first_); }
  [[nodiscard]] Iterator end() const { return Iterator(stop_); }
  [[nodiscard]] bool empty() const { return first_ == stop_; }
  [[nodiscard]] std::size_t size() const { return stop_.index() - first_.index(); }
  [[nodiscard]] Token first() const { return empty() ? Token() : first_; }
  [[nodiscard]] Token last() const { return empty() ? Token() : stop_.at(stop_.index() - 1); }
  [[nodiscard]] Token stop() const { return stop_; }
  [[nodiscard]] bool holds(Token token) const { return first_ <= token && token < stop_; }

  /// The first token with one of these spellings, at any depth.
  [[nodiscard]] Token find(std::initializer_list<std::string_view> spellings) const;
  /// The same, outside all brackets.
  [[nodiscard]] Token find_outer(std::initializer_list<std::string_view> spellings) const;
  [[nodiscard]] bool has(std::string_view spelling) const { return bool(find({spelling})); }
  /// The parts between separators that stand outside all brackets. None for an empty span.
  [[nodiscard]] std::vector<TokenSpan> split(std::string_view separator) const;
  /// Without the parentheses that surround all of it.
  [[nodiscard]] TokenSpan unwrapped() const;

  /// The bytes from the first token to the last, comments included.
  [[nodiscard]] std::string_view text() const;
  /// The tokens alone, on one line, with a blank wherever there was a gap.
  [[nodiscard]] std::string one_line() const;
  /// The tokens with nothing between them, for comparing.
  [[nodiscard]] std::string compact() const;
  /// Whether an `#if`, `#else` or `#endif` stands among the tokens.
  [[nodiscard]] bool crosses_branches() const;

 private:
  Token first_;
  Token stop_;
};

}  // namespace cuready::port
