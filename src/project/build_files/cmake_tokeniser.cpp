#include <optional>
#include <string>

#include "project/build_files/cursor.hpp"

namespace cuready::project {
namespace {

/// Where a bracket argument or comment, `[==[ ... ]==]`, ends if one starts at `offset`.
std::optional<std::size_t> bracket_end(const Cursor& cursor, std::size_t offset) {
  const std::size_t inner = cursor.span_of("=", offset + 1);
  if (cursor.at(offset) != '[' || cursor.at(inner) != '[') {
    return std::nullopt;
  }
  return cursor.through(']' + std::string(inner - offset - 1, '=') + ']', inner);
}

std::size_t cmake_word_length(const Cursor& cursor, bool quoted) {
  const ByteSet stops = quoted ? ByteSet(" \t\r\n;\"") : ByteSet(" \t\r\n;()#");
  std::size_t length = 0;
  while (length < cursor.rest().size() && !is_one_of(cursor.at(length), stops) &&
         cursor.continuation(length) == 0) {
    if (cursor.at(length) == '"') {  // An unquoted argument may hold quotes: -DNAME="a b".
      const std::size_t close = cursor.until_any("\"\n", length + 1);
      length = cursor.at(close) == '"' ? close : length;
    }
    length += cursor.at(length) == '\\' ? 2 : 1;
  }
  return length;
}

void cut_cmake_word_or_gap(Cursor& cursor, bool quoted) {
  const std::size_t gap = std::max(cursor.span_of(" \t\r\n;"), cursor.continuation());
  if (gap > 0) {
    cursor.cut(PieceKind::gap, gap);
  } else {
    cursor.cut(PieceKind::word, cmake_word_length(cursor, quoted));
  }
}

void cut_cmake_string(Cursor& cursor) {
  cursor.cut(PieceKind::open_quote, 1);
  while (!cursor.done() && cursor.at(0) != '"') {
    cut_cmake_word_or_gap(cursor, true);
  }
  cursor.cut(PieceKind::close_quote, cursor.done() ? 0 : 1);
}

}  // namespace

Pieces tokenise_cmake(std::string_view bytes) {
  Pieces pieces;
  Cursor cursor(bytes, pieces);
  cursor.cut_byte_order_mark();
  int depth = 0;
  while (!cursor.done()) {
    const char next = cursor.at(0);
    if (next == '#') {
      const auto bracketed = bracket_end(cursor, 1);
      cursor.cut(PieceKind::comment, bracketed ? *bracketed : cursor.until_any("\r\n"));
    } else if (next == '(') {
      ++depth;
      cursor.cut(PieceKind::syntax, 1);
    } else if (next == ')') {
      depth = std::max(depth - 1, 0);
      cursor.cut(depth == 0 ? PieceKind::end : PieceKind::syntax, 1);
    } else if (depth == 0 && is_one_of(next, name_characters)) {
      cursor.cut(PieceKind::name, cursor.span_of(name_characters));
    } else if (next == '"') {
      cut_cmake_string(cursor);
    } else if (const auto end = bracket_end(cursor, 0)) {
      cursor.cut(PieceKind::syntax, *end);
    } else {
      cut_cmake_word_or_gap(cursor, false);
    }
  }
  return pieces;
}

}  // namespace cuready::project
