#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

// The tokenisers of build files. All five give the same kinds of piece, so that a rule about a
// compiler flag is written once. They accept any bytes, and the pieces joined are those bytes.
namespace cuready::project {

enum class PieceKind : std::uint8_t {
  /// An argument, or one of the words in a quoted string.
  word,
  /// What stands between two words: blanks, a continued line, a list's `;` or `,`.
  gap,
  comment,
  open_quote,
  close_quote,
  /// The variable that is assigned, the CMake command or the XML element.
  name,
  /// `=`, `+=`, `?=` and their like.
  assign,
  /// Anything else of the language's own. It parts one list of words from the next.
  syntax,
  /// Closes a statement. It may be empty.
  end,
};

struct Piece {
  PieceKind kind = PieceKind::syntax;
  std::string_view text;
};

using Pieces = std::vector<Piece>;

Pieces tokenise_cmake(std::string_view bytes);
Pieces tokenise_make(std::string_view bytes);
Pieces tokenise_shell(std::string_view bytes);
Pieces tokenise_python(std::string_view bytes);
Pieces tokenise_xml(std::string_view bytes);

}  // namespace cuready::project
