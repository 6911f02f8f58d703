#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace cuready {

/// The year 2116 as an instant. Two such times can be added without overflow.
inline constexpr std::chrono::nanoseconds longest_recorded_time{INT64_MAX / 2};

/// One line of a payload's report. payload/common/record.hpp writes them.
struct Record {
  std::string kind;
  std::map<std::string, std::string, std::less<>> fields;

  /// "" if the field is absent.
  [[nodiscard]] std::string text(std::string_view key) const;
  /// 0 if the field is absent or no number.
  [[nodiscard]] std::uint64_t number(std::string_view key) const;
  /// A count of nanoseconds. 0 if the field is absent, no number, or beyond the longest time.
  [[nodiscard]] std::chrono::nanoseconds time(std::string_view key) const;
};

/// Any line is a record: one that is no payload's has a kind that nobody expects.
Record parse_record(std::string_view line);

}  // namespace cuready
