#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

// Measured numbers as text, in ASCII and whatever the locale.
namespace cuready {

using Nanoseconds = std::chrono::nanoseconds;

/// "1,024".
std::string with_commas(std::uint64_t number);
/// "1 launch", "2,000 launches".
std::string count_of(std::uint64_t number, std::string_view one, std::string_view many);
/// Three significant digits, and more only before the point: "0.0312", "4.50", "12,300".
std::string three_digits(double number);
/// "850 ns", "17.2 us", "1.50 ms", "11.1 s".
std::string format_duration(Nanoseconds duration);
/// `part / whole`, or 0 if `whole` is.
double share_of(Nanoseconds part, Nanoseconds whole);
/// "12.5%". A share that is not zero never reads as zero.
std::string format_percent(double share);

}  // namespace cuready
