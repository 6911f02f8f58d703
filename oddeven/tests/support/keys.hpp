// Seeded keys, and the documented orders written without the library's key codes.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <random>
#include <type_traits>
#include <vector>

#include "oddeven/types.hpp"
#include "support/halves.hpp"

namespace oddeven_test {

using Random = std::mt19937_64;

template <class T>
T from_bits(std::uint64_t bits) {
  std::array<std::uint64_t, (sizeof(T) + 7) / 8> repeated{};
  repeated.fill(bits);
  T value{};
  std::memcpy(static_cast<void*>(&value), repeated.data(), sizeof(T));
  return value;
}

template <class Key>
std::uint64_t bits_of(Key key) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &key, sizeof(Key));
  return bits;
}

template <class Key, std::enable_if_t<std::is_integral<Key>::value, int> = 0>
bool comes_before(oddeven::Ascending /*order*/, Key a, Key b) {
  return a < b;
}

template <class Key, std::enable_if_t<!std::is_integral<Key>::value, int> = 0>
bool comes_before(oddeven::Ascending /*order*/, Key first, Key second) {
  const auto a = number_of(first);
  const auto b = number_of(second);
  if (std::isnan(a) != std::isnan(b)) {
    return std::isnan(b);
  }
  if (!std::isnan(a)) {
    return a < b || (a == b && std::signbit(a) && !std::signbit(b));
  }
  if (std::signbit(a) != std::signbit(b)) {
    return std::signbit(b);
  }
  return std::signbit(a) ? bits_of(second) < bits_of(first) : bits_of(first) < bits_of(second);
}

/// The order of an indexed sort, as NumPy and PyTorch define it.
template <bool IsDescending>
struct Numerically {
  template <class Key>
  bool operator()(Key first, Key second) const {
    const auto a = number_of(IsDescending ? second : first);
    const auto b = number_of(IsDescending ? first : second);
    return a < b || (!std::isnan(a) && std::isnan(b));
  }
};

template <class Key>
bool comes_before(oddeven::Descending /*order*/, Key a, Key b) {
  return comes_before(oddeven::Ascending{}, b, a);
}

template <class Compare, class Key>
auto comes_before(Compare compare, const Key& a, const Key& b) -> decltype(compare(a, b)) {
  return compare(a, b);
}

/// Keys at the ends of the order and where its rules change; among them the padding's bits.
template <class Key>
std::vector<Key> extreme_keys() {
  const std::uint64_t sign = std::uint64_t{1} << (8 * std::min<std::size_t>(sizeof(Key), 8) - 1);
  // The infinities of the floating-point formats of this size.
  const std::uint64_t infinity = sizeof(Key) == 8   ? 0x7ff0000000000000
                                 : sizeof(Key) == 4 ? 0x7f800000
                                                    : 0x7c00;
  std::vector<Key> keys;
  for (const std::uint64_t bits :
       {std::uint64_t{0}, infinity, std::uint64_t{0x7f80}, infinity | infinity >> 1U}) {
    for (const std::uint64_t nearby : {bits - 1, bits, bits + 1}) {
      keys.push_back(from_bits<Key>(nearby));
      keys.push_back(from_bits<Key>(nearby ^ sign));
    }
  }
  return keys;
}

/// `narrow` keys differ only in their low 20 bits. `grouped` and `crowded` ones share all but their
/// low 10 bits with some 30 and 200 others.
enum class Distribution : std::uint8_t {
  uniform,
  extremes,
  few,
  equal,
  sorted,
  reversed,
  narrow,
  grouped,
  crowded
};
constexpr unsigned distribution_count = 9;

inline std::vector<std::uint64_t> make_bits(std::size_t count, Distribution distribution,
                                            Random& random) {
  std::size_t stem_count = 1;
  std::uint64_t varying = ~std::uint64_t{0};
  if (distribution == Distribution::few || distribution == Distribution::equal) {
    stem_count = distribution == Distribution::few ? 5 : 1;
    varying = 0;
  } else if (distribution == Distribution::narrow) {
    varying = 0xfffff;
  } else if (distribution == Distribution::grouped || distribution == Distribution::crowded) {
    stem_count += count / (distribution == Distribution::grouped ? 30 : 200);
    varying = 0x3ff;
  }
  std::vector<std::uint64_t> stems(stem_count);
  std::generate(stems.begin(), stems.end(), [&] { return random(); });
  std::vector<std::uint64_t> bits(count);
  for (std::uint64_t& key : bits) {
    key = stems[random() % stem_count];
    key ^= random() & varying;
  }
  return bits;
}

template <class Key, class Order>
std::vector<Key> make_keys(std::size_t count, Distribution distribution, Order order,
                           Random& random) {
  const std::vector<Key> extremes = extreme_keys<Key>();
  std::vector<Key> keys;
  for (const std::uint64_t bits : make_bits(count, distribution, random)) {
    keys.push_back(distribution == Distribution::extremes ? extremes[bits % extremes.size()]
                                                          : from_bits<Key>(bits));
  }
  if (distribution == Distribution::sorted || distribution == Distribution::reversed) {
    std::stable_sort(keys.begin(), keys.end(),
                     [&](const Key& a, const Key& b) { return comes_before(order, a, b); });
  }
  if (distribution == Distribution::reversed) {
    std::reverse(keys.begin(), keys.end());
  }
  return keys;
}

}  // namespace oddeven_test
