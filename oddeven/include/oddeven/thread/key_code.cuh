// One-to-one maps from arithmetic keys to integer words that compare as the keys are to be
// ordered. They let one integer network serve every key type in both directions.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "oddeven/platform.cuh"
#include "oddeven/types.hpp"

namespace oddeven {
namespace detail {

template <class Key>
using SignedWord = std::conditional_t<sizeof(Key) <= 4, std::int32_t, std::int64_t>;

/// Has `encode`, `decode`, and the words of the first and the last key, `least_word` and
/// `greatest_word`.
template <class Key, class Order, bool Floating = std::is_floating_point<Key>::value>
struct KeyCode;

template <class Key>
struct KeyCode<Key, Ascending, false> {
  static_assert(std::is_integral<Key>::value && sizeof(Key) <= 8,
                "keys other than integers, float and double need a comparator");
  using Word = std::conditional_t<std::is_signed<Key>::value, SignedWord<Key>,
                                  std::make_unsigned_t<SignedWord<Key>>>;

  static constexpr Word least_word = Word{std::numeric_limits<Key>::lowest()};
  static constexpr Word greatest_word = Word{static_cast<Key>(~least_word)};

  ODDEVEN_DEVICE static Word encode(Key key) { return static_cast<Word>(key); }
  ODDEVEN_DEVICE static Key decode(Word word) { return static_cast<Key>(word); }
};

/// Inverting the magnitude of negative numbers gives IEEE 754's total order, which starts with
/// the negative NaNs. Subtracting their count wraps them round to the end.
template <class Key>
struct KeyCode<Key, Ascending, true> {
  static_assert(!std::is_same<Key, long double>::value, "device code has no long double");
  using Word = SignedWord<Key>;

  static constexpr Word least_word = std::numeric_limits<Word>::lowest();
  static constexpr Word greatest_word = ~least_word;

  ODDEVEN_DEVICE static Word encode(Key key) {
    return static_cast<Word>(invert_negative(bit_cast<Bits>(key)) - negative_nans);
  }

  ODDEVEN_DEVICE static Key decode(Word word) {
    return bit_cast<Key>(invert_negative(static_cast<Bits>(word) + negative_nans));
  }

 private:
  using Bits = std::make_unsigned_t<Word>;
  static constexpr Bits negative_nans = (Bits{1} << (std::numeric_limits<Key>::digits - 1)) - 1;

  ODDEVEN_DEVICE static Bits invert_negative(Bits bits) {
    const auto sign = static_cast<Bits>(static_cast<Word>(bits) >> (8 * sizeof(Bits) - 1));
    return bits ^ (sign & (~Bits{0} >> 1));
  }
};

template <class Key, bool Floating>
struct KeyCode<Key, Descending, Floating> {
  using Forward = KeyCode<Key, Ascending>;
  using Word = typename Forward::Word;

  static constexpr Word least_word = ~Forward::greatest_word;
  static constexpr Word greatest_word = ~Forward::least_word;

  ODDEVEN_DEVICE static Word encode(Key key) { return ~Forward::encode(key); }
  ODDEVEN_DEVICE static Key decode(Word word) { return Forward::decode(~word); }
};

}  // namespace detail
}  // namespace oddeven
