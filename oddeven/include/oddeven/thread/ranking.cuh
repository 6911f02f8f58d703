// A Ranking maps arithmetic keys to unsigned integers, no wider than the keys, that compare as the
// keys are to be ordered:
//
//   rank(key), key_of(rank)   the map and its inverse
//   ranks_differ              whether the map is one to one
//   is_shared(rank)           whether several keys have this rank, so that `key_of` may be wrong
//   padding()                 a key whose rank has all of the key's bits set
//   before(key, key)          the order itself
//
// A radix pass keeps `hold(key)` in a register. `rank_held` and `key_held` give both back.
#pragma once

#include <cstdint>
#include <type_traits>

#include "oddeven/platform.cuh"
#include "oddeven/thread/key_code.cuh"

namespace oddeven {
namespace detail {

template <class Key>
using RankFor = std::make_unsigned_t<SignedWord<Key>>;

/// The unsigned integer of a key's own size.
template <class Key>
using UnsignedLike =
    std::conditional_t<sizeof(Key) == 1, std::uint8_t,
                       std::conditional_t<sizeof(Key) == 2, std::uint16_t, RankFor<Key>>>;

/// The ranking of Ascending and Descending.
template <class Key, class Order>
class Ranking {
 public:
  using Rank = RankFor<Key>;
  static constexpr bool ranks_differ = true;

  explicit Ranking(Order /*order*/) {}

  ODDEVEN_DEVICE static Rank rank(Key key) { return static_cast<Rank>(Code::encode(key)) - least; }
  ODDEVEN_DEVICE static Key key_of(Rank rank) {
    return Code::decode(static_cast<typename Code::Word>(rank + least));
  }
  ODDEVEN_DEVICE static bool is_shared(Rank /*rank*/) { return false; }
  ODDEVEN_DEVICE static Key padding() { return Code::decode(Code::greatest_word); }
  ODDEVEN_DEVICE static bool before(Key a, Key b) { return Code::encode(a) < Code::encode(b); }

  ODDEVEN_DEVICE static Rank hold(Key key) { return rank(key); }
  ODDEVEN_DEVICE static Rank rank_held(Rank held) { return held; }
  ODDEVEN_DEVICE static Key key_held(Rank held) { return key_of(held); }

 private:
  using Code = KeyCode<Key, Order>;
  static constexpr Rank least = static_cast<Rank>(Code::least_word);
};

/// The order of NumPy and PyTorch, in which the two zeros tie and all NaNs tie above infinity.
/// The keys are passed as unsigned integers and this says what their bits mean, so that one
/// compiled sort serves every type of a size, in both directions.
struct NumericOrder {
  bool is_signed;
  /// The bits after the point, or 0 for integers.
  int fraction_bits;
  bool descending;
};

template <class Key>
class Ranking<Key, NumericOrder> {
 public:
  static_assert(std::is_unsigned<Key>::value, "the keys are passed as their bits");
  using Rank = RankFor<Key>;
  static constexpr bool ranks_differ = false;

  explicit Ranking(NumericOrder order)
      : infinity_(order.fraction_bits == 0
                      ? 0
                      : (sign - 1) >> order.fraction_bits << order.fraction_bits),
        flip_((order.descending ? ones : 0) ^ (order.is_signed && infinity_ == 0 ? sign : 0)),
        padding_(infinity_ == 0     ? ones ^ flip_
                 : order.descending ? sign | infinity_
                                    : ones) {}

  /// Floating-point ranks count up from minus infinity.
  ODDEVEN_DEVICE Rank rank(Key key) const {
    const Rank magnitude = key & (sign - 1);
    const Rank number = key >= sign ? infinity_ - magnitude : infinity_ + magnitude;
    const Rank floating = choose(magnitude > infinity_, Rank{ones}, number);
    return choose(infinity_ != 0, floating, Rank{key}) ^ flip_;
  }

  ODDEVEN_DEVICE Key key_of(Rank rank) const {
    const Rank rising = rank ^ flip_;
    return static_cast<Key>(rising < infinity_ ? sign | (infinity_ - rising) : rising - infinity_);
  }

  ODDEVEN_DEVICE bool is_shared(Rank rank) const {
    return infinity_ != 0 && (rank == (infinity_ ^ flip_) || rank == (ones ^ flip_));
  }

  ODDEVEN_DEVICE Key padding() const { return static_cast<Key>(padding_); }
  ODDEVEN_DEVICE bool before(Key a, Key b) const { return rank(a) < rank(b); }

  ODDEVEN_DEVICE static Rank hold(Key key) { return key; }
  ODDEVEN_DEVICE Rank rank_held(Rank held) const { return rank(key_held(held)); }
  ODDEVEN_DEVICE static Key key_held(Rank held) { return static_cast<Key>(held); }

 private:
  static constexpr Rank sign = Rank{1} << (8 * sizeof(Key) - 1);
  static constexpr Rank ones = sign | (sign - 1);

  /// The bits of infinity, or 0 for integers.
  Rank infinity_;
  Rank flip_;
  Rank padding_;
};

}  // namespace detail
}  // namespace oddeven
