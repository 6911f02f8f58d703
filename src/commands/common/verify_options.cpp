#include "commands/common/verify_options.hpp"

#include <cstdlib>

#include "commands/common/shared_options.hpp"
#include "util/text.hpp"
#include "util/windows_shell.hpp"

namespace cuready::cli {

void verify_options(Options& options, verification::VerifyRequest& request) {
  options.flag("--test", request.is_test,
               "The program checks its own result, and exits 0 if it is right");
  const auto read_timeout = [&request](const std::string& text) {
    const int seconds = parse_integer(text).value_or(0);
    request.timeout = std::chrono::seconds(seconds);
    return expect_value(seconds > 0, text, "a whole number of seconds above 0");
  };
  options.option("--timeout S", read_timeout,
                 "Stop each run after this many seconds (default: 120)");
  const auto read_tolerance = [&request](const std::string& text) {
    char* end = nullptr;
    request.tolerance = std::strtod(text.c_str(), &end);
    return expect_value(
        !text.empty() && *end == '\0' && request.tolerance >= 0 && request.tolerance < 1, text,
        "a relative error from 0 to below 1, such as 1e-3");
  };
  options.option("--tolerance T", read_tolerance,
                 "The relative error that counts as rounding (default: 1e-4)");
  const auto read_pattern = [&request](const std::string& text) {
    return Regex::compile(text).map(
        [&](const Regex& pattern) { request.ignored.push_back(pattern); });
  };
  options.option("--ignore REGEX", read_pattern, "Do not compare lines of output that match");
}

std::vector<std::string> words_of_line(const HostFacts& facts, const std::string& line) {
  static const Regex plain(R"(\s*[\w./+-]+(?:[ \t]+[\w./+=,:@-]+)*\s*)");
  if (trim(line).empty() || plain.match(line)) {
    const auto words = split_words(line);
    return {words.begin(), words.end()};
  }
  return facts.is_windows ? cmd_line(line) : std::vector<std::string>{"sh", "-c", line};
}

}  // namespace cuready::cli
