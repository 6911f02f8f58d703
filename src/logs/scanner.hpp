#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "logs/decoder.hpp"
#include "logs/repeats.hpp"
#include "logs/scan.hpp"

namespace cuready::explain {

/// Reads a log of any size, in pieces of any size, in constant memory.
class Scanner {
 public:
  void feed(std::string_view bytes);
  /// Call it once, after the last piece.
  Scan finish();

 private:
  /// How many lines on either side of a line may belong to its message.
  static constexpr std::size_t reach = 3;

  struct Slot {
    Line line;
    /// A much-repeated line is cleaned only if a neighbour needs it.
    bool is_clean = false;
    /// Those whose literals end in this line.
    std::vector<std::size_t> triggers;
  };

  void split(std::string_view text);
  /// Adds a line of the file, or a part of a long one, as the lines that it quotes if it does.
  void add_part(std::string_view raw);
  void add_line(std::string_view raw);
  void find_triggers(Slot& slot);
  bool is_worth_trying(std::size_t index, const Line& line);
  void examine_line(std::uint64_t index);
  Slot& slot_at(std::uint64_t index) { return ring_[index % ring_.size()]; }
  const Line& clean_line_at(std::uint64_t index);

  Decoder decoder_;
  Repeats repeats_;
  /// The rules' filter, less the triggers that are no longer wanted.
  LiteralFilter filter_ = log_rules().filter;
  /// The start of a line whose end has not come yet.
  std::string unfinished_;
  std::uint64_t line_number_ = 1;
  std::uint64_t file_line_ = 1;
  /// Whether the current line of the file holds a log in a JSON or Python string.
  bool is_quoted_ = false;
  /// The latest lines that are not blank, and how many there have been.
  std::array<Slot, 2 * reach + 2> ring_;
  std::uint64_t kept_ = 0;
  /// The end of the line before, then the current line.
  std::string skeleton_;
  /// How often each trigger's literals have turned up.
  std::vector<std::uint64_t> hits_ = std::vector<std::uint64_t>(log_rules().triggers.size());
  Scan scan_;
};

}  // namespace cuready::explain
