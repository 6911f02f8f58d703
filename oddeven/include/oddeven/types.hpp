// The vocabulary of the public interface. Plain C++: it needs no CUDA header.
#pragma once

#include <cstddef>
#include <type_traits>

namespace oddeven {

/// Device memory that a call may overwrite until its work on the stream has finished.
/// It needs no alignment and no initial contents. `Workspace{}` is none.
struct Workspace {
  void* data = nullptr;
  std::size_t bytes = 0;
};

/// Two device arrays of one length: `values[i]` travels with `keys[i]`.
template <class Key, class Value>
struct Pairs {
  Key* keys;
  Value* values;

  /// Writable pairs serve as an input too.
  template <class K, class V,
            class = std::enable_if_t<std::is_same<K, const Key>::value &&
                                     std::is_same<V, const Value>::value>>
  constexpr operator Pairs<K, V>() const {  // NOLINT(google-explicit-constructor)
    return {keys, values};
  }
};

template <class Key, class Value>
constexpr Pairs<Key, Value> pairs(Key* keys, Value* values) {
  return {keys, values};
}

/// Smallest first, for integers, float, double, __half and __nv_bfloat16:
/// -infinity < ... < -0.0 < +0.0 < ... < +infinity < every NaN, whatever its sign.
/// NaNs keep their bits, and have a fixed order among themselves.
struct Ascending {};

/// The exact reverse of Ascending, so NaNs come first.
struct Descending {};

/// `order`, with the promise that equivalent keys keep their input order.
template <class Order>
struct Stable {
  Order order;
};

template <class Order = Ascending>
constexpr Stable<Order> stable(Order order = {}) {
  return {order};
}

}  // namespace oddeven
