#include <string>

#include "project/build_files/cursor.hpp"

namespace cuready::project {
namespace {

/// Where the string whose text starts at `offset` is closed. An unclosed one ends with its line.
std::size_t python_string_end(const Cursor& cursor, std::size_t offset, std::string_view quote) {
  while (offset < cursor.rest().size() && !cursor.sees(quote, offset) &&
         (quote.size() == 3 || cursor.at(offset) != '\n')) {
    offset += cursor.at(offset) == '\\' ? std::max<std::size_t>(cursor.continuation(offset), 2) : 1;
  }
  return std::min(offset, cursor.rest().size());
}

void cut_python_words(Cursor text) {
  while (!text.done()) {
    text.cut(PieceKind::gap, std::max(text.span_of(" \t\r\n;"), text.continuation()));
    text.cut(PieceKind::word, text.continuation() > 0 ? 0 : text.until_any(" \t\r\n;"));
  }
}

class PythonTokeniser {
 public:
  explicit PythonTokeniser(Cursor cursor) : cursor_(cursor) {}

  void run() {
    while (!cursor_.done()) {
      const char next = cursor_.at(0);
      if (next == '#') {
        cursor_.cut(PieceKind::comment, cursor_.until_any("\r\n"));
      } else if (next == '\n' && depth_ == 0) {
        cursor_.cut(PieceKind::end, 1);
        at_start_ = true;
      } else if (is_one_of(next, white_space) || next == ',' || cursor_.continuation() > 0) {
        cursor_.cut(PieceKind::gap,
                    std::max({cursor_.span_of(" \t\r,"), cursor_.continuation(), std::size_t{1}}));
      } else {
        cut_code();
        at_start_ = false;
      }
    }
  }

 private:
  void cut_code() {
    const std::size_t prefix = cursor_.span_of("rbfuRBFU");
    const std::size_t name = cursor_.span_of(name_characters);
    if (prefix <= 2 && is_one_of(cursor_.at(prefix), "\"'")) {
      cut_string(prefix);
    } else if (name > 0) {
      const bool is_assigned = assignment_at(cursor_.span_of(blanks, name)) > 0;
      cursor_.cut(is_assigned ? PieceKind::name : PieceKind::syntax, name);
    } else if (assignment_at(0) > 0) {
      cursor_.cut(PieceKind::assign, assignment_at(0));
    } else {
      depth_ += is_one_of(cursor_.at(0), "([{") ? 1 : 0;
      depth_ -= is_one_of(cursor_.at(0), ")]}") && depth_ > 0 ? 1 : 0;
      const bool compares = is_one_of(cursor_.at(0), "=!<>") && cursor_.at(1) == '=';
      cursor_.cut(PieceKind::syntax, compares ? 2 : 1);
    }
  }

  /// The length of a statement's `=` or `+=` there, or 0.
  [[nodiscard]] std::size_t assignment_at(std::size_t offset) const {
    if (depth_ > 0 || cursor_.sees("==", offset)) {
      return 0;
    }
    if (cursor_.sees("+=", offset)) {
      return 2;
    }
    return cursor_.at(offset) == '=' ? 1 : 0;
  }

  void cut_string(std::size_t prefix) {
    const std::string triple(3, cursor_.at(prefix));
    const std::string quote = cursor_.sees(triple, prefix) ? triple : triple.substr(2);
    const std::size_t start = prefix + quote.size();
    const std::size_t end = python_string_end(cursor_, start, quote);
    const std::size_t closer = cursor_.sees(quote, end) ? quote.size() : 0;
    if (at_start_) {  // A docstring.
      cursor_.cut(PieceKind::comment, end + closer);
      return;
    }
    cursor_.cut(PieceKind::open_quote, start);
    cut_python_words(cursor_.split_off(end - start));
    cursor_.cut(PieceKind::close_quote, closer);
  }

  Cursor cursor_;
  int depth_ = 0;
  bool at_start_ = true;
};

}  // namespace

Pieces tokenise_python(std::string_view bytes) {
  Pieces pieces;
  Cursor cursor(bytes, pieces);
  cursor.cut_byte_order_mark();
  PythonTokeniser(cursor).run();
  return pieces;
}

}  // namespace cuready::project
