#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "logs/diagnostic.hpp"

namespace cuready::port {

/// Makes ptxas print how many registers each kernel takes.
inline constexpr std::string_view register_report_flag = "-Xptxas=-v";

/// Takes ptxas's report out of a build's output, where it may be most of the text.
class RegisterReport {
 public:
  /// The rest of the output. It may come in pieces of any size.
  std::string filter(std::string_view bytes);
  /// What filter() has held back of a last line without an end.
  [[nodiscard]] const std::string& unfinished() const { return line_; }

  /// One for each kernel that takes too many registers for the largest block.
  [[nodiscard]] std::vector<Diagnostic> hints() const;

 private:
  /// False for a line that is not ptxas's.
  bool read(std::string_view line);

  std::string line_;
  /// The start of the current line has been passed on.
  bool is_passing_ = false;
  std::string symbol_;
  std::map<std::string, int> registers_;
};

/// The largest block that can be launched with so many registers for each thread.
int most_threads_with(int registers);

inline constexpr int most_threads_in_a_block = 1024;

}  // namespace cuready::port
