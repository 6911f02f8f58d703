// One-to-one maps from arithmetic keys to integer words that compare as the keys are to be
// ordered. They let one integer network serve every key type in both directions.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "oddeven/platform.cuh"
#include "oddeven/types.hpp"

// Whoever has such keys has included cuda_fp16.h or cuda_bf16.h, which nobody else need compile.
struct __half;         // NOLINT
struct __nv_bfloat16;  // NOLINT

namespace oddeven {
namespace detail {

/// The bits after the point of a floating-point key, or 0 for any other.
template <class Key>
struct FractionBits : Int<0> {};
template <>
struct FractionBits<__nv_bfloat16> : Int<7> {};
template <>
struct FractionBits<__half> : Int<10> {};
template <>
struct FractionBits<float> : Int<23> {};
template <>
struct FractionBits<double> : Int<52> {};

template <class Key>
using SignedWord = std::conditional_t<sizeof(Key) <= 4, std::int32_t, std::int64_t>;

/// Has `encode`, `decode`, and the words of the first and the last key, `least_word` and
/// `greatest_word`.
template <class Key, class Order, bool Floating = FractionBits<Key>::value != 0>
struct KeyCode;

template <class Key>
struct KeyCode<Key, Ascending, false> {
  static_assert(std::is_integral<Key>::value && sizeof(Key) <= 8,
                "keys other than integers, float, double and 16-bit floats need a comparator");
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
  using Word = SignedWord<Key>;
  /// The integers of the key's own size.
  using Signed = std::conditional_t<sizeof(Key) == 2, std::int16_t, Word>;
  using Bits = std::make_unsigned_t<Signed>;

  static constexpr Word least_word = std::numeric_limits<Signed>::lowest();
  static constexpr Word greatest_word = ~least_word;

  ODDEVEN_DEVICE static Word encode(Key key) {
    return static_cast<Signed>(invert_negative(detail::bit_cast<Bits>(key)) - negative_nans);
  }

  ODDEVEN_DEVICE static Key decode(Word word) {
    return detail::bit_cast<Key>(
        invert_negative(static_cast<Bits>(static_cast<Bits>(word) + negative_nans)));
  }

 private:
  static constexpr Bits negative_nans = (Bits{1} << FractionBits<Key>::value) - 1;

  ODDEVEN_DEVICE static Bits invert_negative(Bits bits) {
    const auto sign = static_cast<Bits>(static_cast<Signed>(bits) >> (8 * sizeof(Bits) - 1));
    return static_cast<Bits>(bits ^ (sign & static_cast<Bits>(greatest_word)));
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

/// The code of two 16-bit keys in one word. Its halves compare as unsigned integers.
template <class Key, class Order>
struct TwinCode {
  ODDEVEN_DEVICE static std::uint32_t encode(std::uint32_t keys) {
    return __vadd2(invert_negative(keys), bias * both) ^ reversal;
  }
  ODDEVEN_DEVICE static std::uint32_t decode(std::uint32_t word) {
    return invert_negative(__vadd2(word ^ reversal, (0x10000 - bias) % 0x10000 * both));
  }

 private:
  static constexpr std::uint32_t both = 0x10001;
  static constexpr std::uint32_t bias =
      (std::is_unsigned<Key>::value ? 0U : 0x8000U) - ((1U << FractionBits<Key>::value) - 1);
  static constexpr std::uint32_t reversal = std::is_same<Order, Descending>::value ? ~0U : 0;

  ODDEVEN_DEVICE static std::uint32_t invert_negative(std::uint32_t keys) {
    return FractionBits<Key>::value == 0 ? keys : keys ^ (keys >> 15 & both) * 0x7fff;
  }
};

}  // namespace detail
}  // namespace oddeven
