// The line in which a payload reports to cuready: a kind, then key=value fields, with tabs between
// them. In a value, a backslash, tab and line feed are written \\, \t and \n.
#pragma once

#include <cstdio>
#include <string>
#include <type_traits>
#include <utility>

namespace payload {

class Record {
 public:
  explicit Record(std::string kind) : line_(std::move(kind)) {}

  Record& add(const char* key, const std::string& value) {
    line_.append("\t").append(key).append("=");
    for (const char c : value) {
      if (c == '\t' || c == '\n') {
        line_ += c == '\t' ? "\\t" : "\\n";
      } else {
        line_.append(c == '\\' ? 2 : 1, c);
      }
    }
    return *this;
  }

  /// Whole numbers only, which no locale spells differently. Choose a unit that is small enough.
  template <class Integer, class = std::enable_if_t<std::is_integral<Integer>::value>>
  Record& add(const char* key, Integer value) {
    return add(key, std::to_string(value));
  }

  /// With its line feed.
  std::string line() const { return line_ + "\n"; }

  /// To standard output, at once, so that a later crash does not lose it.
  void print() const {
    std::fputs(line().c_str(), stdout);
    std::fflush(stdout);
  }

 private:
  std::string line_;
};

}  // namespace payload
