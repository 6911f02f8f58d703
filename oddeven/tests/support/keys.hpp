// Seeded keys, and the documented orders written without the library's key codes.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

#include "oddeven/types.hpp"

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

template <class Key, std::enable_if_t<std::is_floating_point<Key>::value, int> = 0>
bool comes_before(oddeven::Ascending /*order*/, Key a, Key b) {
  if (std::isnan(a) != std::isnan(b)) {
    return std::isnan(b);
  }
  if (!std::isnan(a)) {
    return a < b || (a == b && std::signbit(a) && !std::signbit(b));
  }
  if (std::signbit(a) != std::signbit(b)) {
    return std::signbit(b);
  }
  return std::signbit(a) ? bits_of(b) < bits_of(a) : bits_of(a) < bits_of(b);
}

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
  using Limits = std::numeric_limits<Key>;
  const std::uint64_t sign = std::uint64_t{1} << (8 * std::min<std::size_t>(sizeof(Key), 8) - 1);
  std::vector<Key> keys;
  for (const Key limit : {Key{}, Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &limit, std::min(sizeof(Key), sizeof(bits)));
    for (const std::uint64_t nearby : {bits - 1, bits, bits + 1}) {
      keys.push_back(from_bits<Key>(nearby));
      keys.push_back(from_bits<Key>(nearby ^ sign));
    }
  }
  return keys;
}

enum class Distribution : std::uint8_t { uniform, extremes, few, equal, sorted, reversed };
constexpr unsigned distribution_count = 6;

template <class Key, class Order>
std::vector<Key> make_keys(std::size_t count, Distribution distribution, Order order,
                           Random& random) {
  std::vector<Key> pool;
  if (distribution == Distribution::extremes) {
    pool = extreme_keys<Key>();
  } else if (distribution == Distribution::few || distribution == Distribution::equal) {
    pool.resize(distribution == Distribution::few ? 5 : 1);
    std::generate(pool.begin(), pool.end(), [&] { return from_bits<Key>(random()); });
  }
  std::vector<Key> keys(count);
  for (Key& key : keys) {
    key = pool.empty() ? from_bits<Key>(random()) : pool[random() % pool.size()];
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
