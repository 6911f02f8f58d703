#include "verification/analysis/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <vector>

namespace cuready::verification {
namespace {

/// Integers below about 500 million, read as floats, are smaller than this.
constexpr double least_usual = 1e-20;
constexpr double greatest_usual = 1e20;
/// In a block of at most this many bytes, a tiny float is more likely an integer.
constexpr std::size_t small_block = 256;

template <class Value>
std::vector<Value> values_in(std::string_view bytes) {
  std::vector<Value> values((bytes.size() + sizeof(Value) - 1) / sizeof(Value));
  if (!bytes.empty()) {
    std::memcpy(values.data(), bytes.data(), bytes.size());
  }
  return values;
}

/// The median magnitude, if the block reads as numbers of this type. A quarter of all random words
/// are huge, whereas data has at most one huge value, which marks "none".
template <class Real>
std::optional<double> scale_of(const std::vector<Real>& values) {
  std::vector<double> usual;
  std::size_t huge = 0;
  double last_huge = 0;
  for (const Real value : values) {
    const double magnitude = std::abs(static_cast<double>(value));
    if (magnitude >= least_usual && magnitude <= greatest_usual) {
      usual.push_back(magnitude);
    } else if (magnitude > greatest_usual && std::isfinite(magnitude) && magnitude != last_huge) {
      huge += last_huge != 0 ? 1 : 0;
      last_huge = magnitude;
    }
  }
  if (usual.empty() || huge * 20 > usual.size()) {
    return std::nullopt;
  }
  const auto median = usual.begin() + static_cast<std::ptrdiff_t>((usual.size() - 1) / 2);
  std::ranges::nth_element(usual, median);
  return *median;
}

/// Small integers read as subnormal numbers, and small negative ones as NaNs.
template <class Real>
bool is_number(Real value, double least) {
  return value == 0 || (std::isnormal(value) && std::abs(static_cast<double>(value)) >= least);
}

void count_mismatch(ValueGap& gap, std::size_t offset, const auto& expected, const auto& actual) {
  if (gap.beyond++ == 0) {
    gap.offset = offset;
    gap.expected = fmt::format("{}", expected);
    gap.actual = fmt::format("{}", actual);
  }
}

/// With `uses_median` false, each value is measured by itself alone.
template <class Real, class Integer>
std::optional<ValueGap> compare_as(std::string_view expected, std::string_view actual,
                                   double tolerance, bool uses_median) {
  const auto wanted = values_in<Real>(expected);
  const auto median = expected.size() % sizeof(Real) == 0 ? scale_of(wanted) : std::nullopt;
  if (!median) {
    return std::nullopt;
  }
  const double scale = uses_median ? *median : 0;
  const auto found = values_in<Real>(actual);
  const auto wanted_bits = values_in<Integer>(expected);
  const auto found_bits = values_in<Integer>(actual);
  const double least = expected.size() <= small_block ? least_usual : 0;
  ValueGap gap;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted_bits[i] == found_bits[i]) {
      continue;
    }
    if (!is_number(wanted[i], least) || !is_number(found[i], least)) {
      count_mismatch(gap, i * sizeof(Real), wanted_bits[i], found_bits[i]);
      continue;
    }
    const auto first = static_cast<double>(wanted[i]);
    const auto second = static_cast<double>(found[i]);
    gap.squared_error += (first - second) * (first - second);
    if (std::abs(first - second) >
        tolerance * std::max({std::abs(first), std::abs(second), scale})) {
      count_mismatch(gap, i * sizeof(Real), wanted[i], found[i]);
    }
  }
  return gap;
}

/// The low half of a lone 64-bit count looks like a float as often as not.
bool holds_long_integers(std::string_view bytes) {
  return bytes.size() == sizeof(std::uint64_t) &&
         values_in<std::uint64_t>(bytes).front() >> 52U == 0;
}

ValueGap compare_exactly(std::string_view expected, std::string_view actual) {
  const auto wanted = values_in<std::int32_t>(expected);
  const auto found = values_in<std::int32_t>(actual);
  ValueGap gap;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i] != found[i]) {
      count_mismatch(gap, i * sizeof(std::int32_t), wanted[i], found[i]);
    }
  }
  return gap;
}

}  // namespace

void ValueGap::add(const ValueGap& next, std::uint64_t start) {
  if (beyond == 0) {
    offset = start + next.offset;
    expected = next.expected;
    actual = next.actual;
  }
  beyond += next.beyond;
  squared_error += next.squared_error;
}

ValueGap compare_values(std::string_view expected, std::string_view actual, double tolerance) {
  if (holds_long_integers(expected)) {
    return compare_exactly(expected, actual);
  }
  const auto floats = compare_as<float, std::int32_t>(expected, actual, tolerance, true);
  if (floats && floats->beyond == 0) {
    return *floats;
  }
  // Two floats also read as one double, whose low half is the whole of the first float. So what
  // may be floats passes as doubles only within a bound too tight to hide a wrong float.
  const auto doubles = compare_as<double, std::int64_t>(
      expected, actual, floats ? tolerance * 1e-9 : tolerance, !floats);
  if (doubles && (!floats || doubles->beyond == 0)) {
    return *doubles;
  }
  return floats ? *floats : compare_exactly(expected, actual);
}

bool has_same_words(std::string_view first, std::string_view second) {
  auto these = values_in<std::uint32_t>(first);
  auto those = values_in<std::uint32_t>(second);
  std::ranges::sort(these);
  std::ranges::sort(those);
  return these == those;
}

}  // namespace cuready::verification
