#include "commands/port/syntax/token.hpp"

#include <algorithm>

#include "commands/port/syntax/code_file.hpp"

namespace cuready::port {

Token::Token(const CodeFile& file, std::uint32_t index) : table_(&file.table()), index_(index) {}

const CodeFile& Token::file() const {
  if (table_ != nullptr) {
    return *table_->file;
  }
  static const SourceFile no_source;
  static const CodeFile no_file(no_source, {});
  return no_file;
}

bool Token::in_directive() const {
  return *this && index_ > file().layout().code_end;
}

TokenSpan TokenSpan::rest(Token first) {
  Token stop = first;
  while (stop) {
    stop = stop.next();
  }
  return {first, stop};
}

Token TokenSpan::find(std::initializer_list<std::string_view> spellings) const {
  const auto found = std::ranges::find_if(*this, [&](Token at) { return at.is_any(spellings); });
  return found == end() ? Token() : *found;
}

Token TokenSpan::find_outer(std::initializer_list<std::string_view> spellings) const {
  for (Token token = first_; token && token < stop_; token = token.skip()) {
    if (token.is_any(spellings)) {
      return token;
    }
  }
  return {};
}

std::vector<TokenSpan> TokenSpan::split(std::string_view separator) const {
  std::vector<TokenSpan> parts;
  if (empty()) {
    return parts;
  }
  Token start = first_;
  while (const Token found = TokenSpan(start, stop_).find_outer({separator})) {
    parts.emplace_back(start, found);
    start = found.next();
  }
  parts.emplace_back(start, stop_);
  return parts;
}

TokenSpan TokenSpan::unwrapped() const {
  TokenSpan span = *this;
  while (span.first().is("(") && span.first().partner() == span.last()) {
    span = inside(span.first());
  }
  return span;
}

std::string_view TokenSpan::text() const {
  return empty() ? "" : first_.file().bytes().substr(first_.begin(), last().end() - first_.begin());
}

std::string TokenSpan::one_line() const {
  std::string line;
  for (const Token token : *this) {
    if (token != first_ && token.previous().end() != token.begin()) {
      line += ' ';
    }
    line += token.text();
  }
  return line;
}

std::string TokenSpan::compact() const {
  std::string joined;
  for (const Token token : *this) {
    joined += token.text();
  }
  return joined;
}

bool TokenSpan::crosses_branches() const {
  return std::ranges::any_of(*this, [&](Token token) { return token.branch() != first_.branch(); });
}

}  // namespace cuready::port
