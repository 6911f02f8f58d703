#include <string>

#include "project/build_files/cursor.hpp"

namespace cuready::project {
namespace {

/// An opening tag starts a statement, whose words are the attributes' values and then the text.
void cut_opening_tag(Cursor& cursor) {
  cursor.cut(PieceKind::end, 0);
  cursor.cut(PieceKind::syntax, 1);
  cursor.cut(PieceKind::name, cursor.until_any(" \t\r\n/>"));
  while (!cursor.done() && cursor.at(0) != '>') {
    cursor.cut(PieceKind::syntax, cursor.until_any("\"'>"));
    if (is_one_of(cursor.at(0), "\"'")) {
      const ByteSet quote(cursor.at(0));
      cursor.cut(PieceKind::open_quote, 1);
      cursor.cut(PieceKind::word, cursor.until_any(quote));
      cursor.cut(PieceKind::close_quote, cursor.done() ? 0 : 1);
    }
  }
  cursor.cut(PieceKind::assign, cursor.done() ? 0 : 1);
}

}  // namespace

Pieces tokenise_xml(std::string_view bytes) {
  Pieces pieces;
  Cursor cursor(bytes, pieces);
  cursor.cut_byte_order_mark();
  while (!cursor.done()) {
    if (cursor.sees("<!--")) {
      cursor.cut(PieceKind::comment, cursor.through("-->", 4));
    } else if (cursor.sees("<![CDATA[")) {
      cursor.cut(PieceKind::syntax, cursor.through("]]>"));
    } else if (cursor.sees("</") || cursor.sees("<?") || cursor.sees("<!")) {
      cursor.cut(PieceKind::end, cursor.through(">"));
    } else if (cursor.sees("<")) {
      cut_opening_tag(cursor);
    } else {
      cursor.cut(PieceKind::gap, cursor.span_of(" \t\r\n;"));
      cursor.cut(PieceKind::word, cursor.until_any(" \t\r\n;<"));
    }
  }
  return pieces;
}

}  // namespace cuready::project
