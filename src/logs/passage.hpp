#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "logs/pattern.hpp"

namespace cuready::explain {

/// A clean line of a log, or a part of a very long one.
struct Line {
  /// This counts the lines inside a quoted string too.
  std::uint64_t number = 0;
  std::string text;
  std::uint64_t number_in_file = 0;
};

/// One way to read a few lines as one folded text, in which any line break may be a wrap.
class Passage {
 public:
  /// The distinct readings of `lines`, the likeliest first. `focus` is the index of the line that
  /// is being examined. The lines must outlive the result.
  static std::vector<Passage> readings(std::span<const Line* const> lines, std::size_t focus);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// The matches that touch the line being examined.
  [[nodiscard]] std::vector<Match> matches(const Pattern& pattern) const;
  /// The lines that hold `match`, as one line short enough to show.
  [[nodiscard]] Line quote(const Match& match) const;
  /// The number of the last line that holds a part of `match`.
  [[nodiscard]] std::uint64_t last_line(const Match& match) const;

 private:
  [[nodiscard]] std::size_t index_at(std::size_t position) const;
  [[nodiscard]] std::size_t last_index(const Match& match) const;

  std::span<const Line* const> lines_;
  std::size_t focus_ = 0;
  std::string text_;
  /// Where each line starts in `text_`.
  std::vector<std::size_t> starts_;
};

}  // namespace cuready::explain
