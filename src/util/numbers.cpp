#include "util/numbers.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace cuready {

std::string with_commas(std::uint64_t number) {
  if (number < 1000) {
    return std::to_string(number);
  }
  return fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string count_of(std::uint64_t number, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", with_commas(number), number == 1 ? one : many);
}

std::string three_digits(double number) {
  if (number <= 0) {
    return "0";
  }
  const double step = std::pow(10.0, std::floor(std::log10(number)) - 2);
  const double rounded = std::round(number / step) * step;
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(rounded) + 1e-9));
  return decimals > 0 ? fmt::format("{:.{}f}", rounded, decimals)
                      : with_commas(static_cast<std::uint64_t>(std::llround(rounded)));
}

std::string format_duration(Nanoseconds duration) {
  if (duration.count() < 1000) {
    return fmt::format("{} ns", duration.count());
  }
  auto value = static_cast<double>(duration.count()) / 1000;
  for (const std::string_view unit : std::array{"us", "ms"}) {
    if (value < 999.5) {
      return fmt::format("{} {}", three_digits(value), unit);
    }
    value /= 1000;
  }
  return three_digits(value) + " s";
}

double share_of(Nanoseconds part, Nanoseconds whole) {
  if (whole.count() == 0) {
    return 0;
  }
  return static_cast<double>(part.count()) / static_cast<double>(whole.count());
}

std::string format_percent(double share) {
  return share > 0 && share < 0.0005 ? "<0.1%" : fmt::format("{:.1f}%", 100 * share);
}

}  // namespace cuready
