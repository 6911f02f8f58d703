// The arguments of the public functions: one form for all of them, and their validation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "oddeven/block/values.cuh"
#include "oddeven/types.hpp"

namespace oddeven {
namespace detail {

/// What an output argument, `Key*` or `Pairs<Key, Value>`, says of a call.
template <class Output>
struct DataTraits;

template <class KeyType>
struct DataTraits<KeyType*> {
  using Key = KeyType;
  using Value = void;
  using Input = const Key*;
};

template <class KeyType, class ValueType>
struct DataTraits<Pairs<KeyType, ValueType>> {
  using Key = KeyType;
  using Value = ValueType;
  using Input = Pairs<const Key, const Value>;
};

template <class Key>
Pairs<Key, std::conditional_t<std::is_const<Key>::value, const void, void>> as_pairs(Key* keys) {
  return {keys, nullptr};
}

template <class Key, class Value>
Pairs<Key, Value> as_pairs(Pairs<Key, Value> data) {
  return data;
}

template <class Key>
IndexedKeys<Key> as_pairs(IndexedKeys<Key> keys) {
  return keys;
}

template <class OrderType>
struct OrderTraits {
  using Order = OrderType;
  static constexpr bool is_stable = false;
  static Order unwrap(Order order) { return order; }
};

template <class Inner>
struct OrderTraits<Stable<Inner>> {
  using Order = typename OrderTraits<Inner>::Order;
  static constexpr bool is_stable = true;
  static Order unwrap(Stable<Inner> wrapped) { return OrderTraits<Inner>::unwrap(wrapped.order); }
};

/// The bytes that an argument covers.
class Extent {
 public:
  Extent(const void* data, std::size_t bytes, std::size_t alignment)
      : begin_(reinterpret_cast<std::uintptr_t>(data)), bytes_(bytes), alignment_(alignment) {}

  bool is_usable() const {
    return bytes_ == 0 || (begin_ != 0 && begin_ % alignment_ == 0 && bytes_ <= ~begin_);
  }

  bool avoids(const Extent& other) const {
    return bytes_ == 0 || other.bytes_ == 0 || begin_ + bytes_ <= other.begin_ ||
           other.begin_ + other.bytes_ <= begin_;
  }

  bool avoids_or_is(const Extent& other) const { return begin_ == other.begin_ || avoids(other); }

 private:
  std::uintptr_t begin_;
  std::size_t bytes_;
  std::size_t alignment_;
};

template <class T>
Extent extent_of(const T* array, std::size_t count) {
  return {array, count * sizeof(T), alignof(T)};
}

inline Extent extent_of(const void* /*no_values*/, std::size_t /*count*/) {
  return {nullptr, 0, 1};
}

/// Whether every array is usable, and nothing that is written overlaps anything else, but for an
/// output that is its own input. `offsets` and `workspace` may be empty.
template <class Input, class Output>
bool are_valid(Input in, Output out, std::size_t count, Extent offsets, Extent workspace) {
  const Extent keys_in = extent_of(in.keys, count);
  const Extent values_in = extent_of(stored_values(in.values), count);
  const Extent keys_out = extent_of(out.keys, count);
  const Extent values_out = extent_of(out.values, count);
  const Extent arrays[] = {keys_in, values_in, keys_out, values_out, offsets};
  for (const Extent& array : arrays) {
    if (!array.is_usable() || !array.avoids(workspace)) {
      return false;
    }
  }
  return workspace.is_usable() && keys_out.avoids_or_is(keys_in) &&
         values_out.avoids_or_is(values_in) && keys_out.avoids(values_out) &&
         keys_out.avoids(values_in) && values_out.avoids(keys_in) && keys_out.avoids(offsets) &&
         values_out.avoids(offsets);
}

}  // namespace detail
}  // namespace oddeven
