#include <array>

#include "project/build_files/shell_tokeniser.hpp"
#include "util/lists.hpp"

namespace cuready::project {
namespace {

constexpr auto make_conditionals =
    std::to_array<std::string_view>({"ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"});

/// Up to the first line end that no backslash continues.
std::size_t logical_line_length(const Cursor& cursor) {
  std::size_t length = cursor.until_any("\\\n");
  while (cursor.at(length) == '\\') {
    length =
        cursor.until_any("\\\n", length + std::max<std::size_t>(cursor.continuation(length), 2));
  }
  return length;
}

/// The first of `signs` that is neither escaped nor inside a reference, or the line's length.
std::size_t find_bare(std::string_view line, const ByteSet& signs) {
  int depth = 0;
  for (std::size_t offset = 0; offset < line.size(); ++offset) {
    if (line[offset] == '\\') {
      ++offset;
    } else if (is_one_of(line[offset], "({")) {
      ++depth;
    } else if (is_one_of(line[offset], ")}")) {
      depth = std::max(depth - 1, 0);
    } else if (depth == 0 && is_one_of(line[offset], signs)) {
      return offset;
    }
  }
  return line.size();
}

std::string_view first_make_word(const Cursor& line) {
  const std::size_t start = line.span_of(blanks);
  return line.rest().substr(start, line.until_any(" \t\r(", start) - start);
}

class MakeTokeniser {
 public:
  void cut_line(Cursor line) {
    const std::string_view keyword = first_make_word(line);
    if (keyword == "define" || keyword == "endef") {
      in_define_ = keyword == "define";
      line.cut(PieceKind::syntax, line.rest().size());
    } else if (line.at(0) == '\t' && (in_rule_ || in_define_) && !has(make_conditionals, keyword)) {
      cut_shell_text(line, Dialect::recipe);
    } else {
      Cursor code = line.split_off(find_bare(line.rest(), "#"));
      code.cut(PieceKind::gap, code.span_of(blanks));
      cut_code(code, has(make_conditionals, keyword));
      line.cut(PieceKind::comment, line.rest().size());
    }
  }

 private:
  void cut_code(Cursor code, bool is_conditional) {
    const std::size_t sign = find_bare(code.rest(), ":=");
    if (is_conditional || sign == code.rest().size()) {
      code.cut(PieceKind::word, is_conditional ? first_make_word(code).size() : 0);
      cut_shell_text(code, Dialect::make_value);
    } else if (code.at(code.span_of(":", sign)) == '=') {
      in_rule_ = false;
      cut_assignment(code, sign);
    } else {
      in_rule_ = true;
      code.cut(PieceKind::syntax, code.span_of(":", sign));
      cut_after_targets(code);
    }
  }

  /// Prerequisites, perhaps with a recipe, or a variable of those targets.
  static void cut_after_targets(Cursor code) {
    const std::size_t sign = find_bare(code.rest(), ";=");
    if (code.at(sign) == '=') {
      code.cut(PieceKind::gap, code.span_of(blanks));
      cut_assignment(code, find_bare(code.rest(), ":="));
    } else {
      code.cut(PieceKind::syntax, sign);
      cut_shell_text(code, Dialect::recipe);
    }
  }

  static void cut_assignment(Cursor code, std::size_t sign) {
    if (sign > 0 && is_one_of(code.at(sign - 1), "+?!")) {
      --sign;
    }
    const std::string_view head = trim(code.rest().substr(0, sign));
    const std::size_t name_start = head.find_last_of(" \t\r\f\v") + 1;
    code.cut(PieceKind::syntax, name_start);  // `export` or `override`.
    code.cut(PieceKind::name, head.size() - name_start);
    code.cut(PieceKind::gap, sign - head.size());
    code.cut(PieceKind::assign, code.through("="));
    cut_shell_text(code, Dialect::make_value);
  }

  /// Whether a line that starts with a tab is a recipe.
  bool in_rule_ = false;
  bool in_define_ = false;
};

}  // namespace

Pieces tokenise_make(std::string_view bytes) {
  Pieces pieces;
  Cursor cursor(bytes, pieces);
  cursor.cut_byte_order_mark();
  MakeTokeniser tokeniser;
  while (!cursor.done()) {
    tokeniser.cut_line(cursor.split_off(logical_line_length(cursor)));
    cursor.cut(PieceKind::end, 1);
  }
  return pieces;
}

}  // namespace cuready::project
