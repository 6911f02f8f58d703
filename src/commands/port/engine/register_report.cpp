#include "commands/port/engine/register_report.hpp"

#include <algorithm>

#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port {
namespace {

constexpr std::string_view report_start = "ptxas info";
constexpr std::string_view report_indent = "    ";

/// Anything else is passed on at once, since it may be a prompt.
bool may_start_report(std::string_view line) {
  const auto agrees = [&](std::string_view start) {
    return line.starts_with(start) || start.starts_with(line);
  };
  return agrees(report_start) || agrees(report_indent);
}

}  // namespace

std::string RegisterReport::filter(std::string_view bytes) {
  std::string rest;
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, std::min(bytes.find('\n'), bytes.size()) + 1);
    bytes.remove_prefix(piece.size());
    line_ += piece;
    const bool is_whole = piece.ends_with('\n');
    is_passing_ = is_passing_ || !may_start_report(line_) || (is_whole && !read(line_));
    if (is_passing_) {
      rest += line_;
    }
    if (is_passing_ || is_whole) {
      line_.clear();
    }
    is_passing_ = is_passing_ && !is_whole;
  }
  return rest;
}

bool RegisterReport::read(std::string_view line) {
  static const Regex entry(R"(: Compiling entry function '([^']+)')");
  static const Regex used(R"(: Used (\d{1,3}) registers)");
  if (!line.starts_with(report_start)) {
    return contains(line, " bytes stack frame, ");
  }
  if (const auto kernel = entry.search(line)) {
    symbol_ = (*kernel)[1];
  } else if (const auto count = used.search(line)) {
    const int registers = parse_integer((*count)[1]).value_or(0);
    if (most_threads_with(registers) < most_threads_in_a_block) {
      registers_[symbol_] = std::max(registers_[symbol_], registers);
    }
  }
  return true;
}

std::vector<Diagnostic> RegisterReport::hints() const {
  std::vector<Diagnostic> hints;
  hints.reserve(registers_.size());
  for (const auto& [symbol, registers] : registers_) {
    hints.push_back({.kind = kinds::register_count,
                     .name = symbol,
                     .number = static_cast<std::size_t>(registers),
                     .is_hint = true});
  }
  return hints;
}

int most_threads_with(int registers) {
  // A multiprocessor has four parts with 16,384 registers each. A warp lives in one of them, and
  // its threads are given registers eight at a time.
  constexpr int parts = 4;
  constexpr int registers_in_a_part = 16'384;
  constexpr int lanes = 32;
  const int given = std::max((registers + 7) / 8, 1) * 8;
  return std::min(registers_in_a_part / (given * lanes) * lanes * parts, most_threads_in_a_block);
}

}  // namespace cuready::port
