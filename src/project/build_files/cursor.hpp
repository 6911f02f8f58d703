#pragma once

#include <string_view>

#include "project/build_files/byte_set.hpp"
#include "project/build_files/piece.hpp"
#include "util/text.hpp"

namespace cuready::project {

/// Cuts text into pieces from its start. Offsets count from the first byte not yet cut.
class Cursor {
 public:
  Cursor(std::string_view text, Pieces& pieces) : rest_(text), pieces_(&pieces) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }
  /// NUL past the end.
  [[nodiscard]] char at(std::size_t offset) const {
    return offset < rest_.size() ? rest_[offset] : '\0';
  }
  [[nodiscard]] bool sees(std::string_view text, std::size_t offset = 0) const {
    return offset <= rest_.size() && rest_.substr(offset).starts_with(text);
  }

  // Each gives the offset where its search stops, which is the end if it finds nothing.
  [[nodiscard]] std::size_t span_of(const ByteSet& set, std::size_t from = 0) const {
    return set.end_in(rest_, from);
  }
  [[nodiscard]] std::size_t until_any(const ByteSet& set, std::size_t from = 0) const {
    return set.first_in(rest_, from);
  }
  [[nodiscard]] std::size_t through(std::string_view closer, std::size_t from = 0) const {
    const std::size_t found = rest_.find(closer, from);
    return found == std::string_view::npos ? rest_.size() : found + closer.size();
  }

  /// The length of a backslash with its line end there, or 0.
  [[nodiscard]] std::size_t continuation(std::size_t offset = 0) const {
    if (at(offset) != '\\') {
      return 0;
    }
    if (sees("\\\r\n", offset)) {
      return 3;
    }
    return sees("\\\n", offset) ? 2 : 0;
  }

  /// Only an `end` is kept when it is empty.
  void cut(PieceKind kind, std::size_t length) {
    if (length > 0 || kind == PieceKind::end) {
      pieces_->push_back({.kind = kind, .text = rest_.substr(0, length)});
      rest_.remove_prefix(pieces_->back().text.size());
    }
  }
  void cut_byte_order_mark() { cut(PieceKind::gap, rest_.size() - without_bom(rest_).size()); }

  /// A cursor over the next bytes, which must be run to its end before this one goes on.
  Cursor split_off(std::size_t length) {
    const Cursor part(rest_.substr(0, length), *pieces_);
    rest_.remove_prefix(part.rest_.size());
    return part;
  }

 private:
  std::string_view rest_;
  Pieces* pieces_;
};

}  // namespace cuready::project
