// An Ordering turns keys into the items that the networks move, and back:
//
//   item(key, position, filled)  the item for `position` of a tile's input. Positions that are not
//                                `filled` follow those that are, and their items come last.
//   padding()                    the key to pass for a position that is not filled
//   key(item)                    the key again
//   position(item)               the position again, where the ordering carries it
//   before(key, key)             the order itself
//   exchange                     the compare-exchange for items
//
// Wherever equivalent keys can be told apart, items carry their position and ties go by it.
// That makes the networks stable, and lets values stay in memory until their keys have settled.
#pragma once

#include <cstdint>
#include <type_traits>

#include "oddeven/platform.cuh"
#include "oddeven/thread/exchange.cuh"
#include "oddeven/thread/key_code.cuh"
#include "oddeven/types.hpp"

namespace oddeven {
namespace detail {

template <class Key, class Order>
struct CodedOrdering {
  using Code = KeyCode<Key, Order>;
  using Word = typename Code::Word;

  explicit CodedOrdering(Order /*order*/) {}

  ODDEVEN_DEVICE static Key padding() { return Code::decode(Code::greatest_word); }
  ODDEVEN_DEVICE static bool before(Key a, Key b) { return Code::encode(a) < Code::encode(b); }
};

/// Arithmetic keys alone. Padding may equal a key, which is harmless: they are the same bits.
template <class Key, class Order>
struct WordOrdering : CodedOrdering<Key, Order> {
  using Base = CodedOrdering<Key, Order>;
  using Base::Base;
  using Item = typename Base::Word;

  ODDEVEN_DEVICE static Item item(Key key, int /*position*/, bool /*filled*/) {
    return Base::Code::encode(key);
  }
  ODDEVEN_DEVICE static Key key(Item item) { return Base::Code::decode(item); }

  WordExchange<Item> exchange;
};

/// Arithmetic keys of up to 32 bits with values: the key's rank above its position, in 48 bits.
template <class Key, class Order>
struct PackedOrdering : CodedOrdering<Key, Order> {
  using Base = CodedOrdering<Key, Order>;
  using Base::Base;
  using Item = std::uint64_t;

  static constexpr auto least_word = static_cast<std::uint32_t>(Base::Code::least_word);

  ODDEVEN_DEVICE static Item item(Key key, int position, bool /*filled*/) {
    const auto rank = static_cast<std::uint32_t>(Base::Code::encode(key)) - least_word;
    return Item{rank} << 16 | static_cast<std::uint32_t>(position);
  }
  ODDEVEN_DEVICE static Key key(Item item) {
    return Base::Code::decode(
        static_cast<typename Base::Word>(static_cast<std::uint32_t>(item >> 16) + least_word));
  }
  ODDEVEN_DEVICE static int position(Item item) { return static_cast<int>(item & 0xffff); }

  SubnormalExchange exchange;
};

/// The key is kept as plain words, since padding bytes would each take a register.
template <class Key>
struct Positioned {
  std::uint32_t words[(sizeof(Key) + 3) / 4];
  int position;

  ODDEVEN_DEVICE static Positioned make(const Key& key, int position) {
    Positioned item{{}, position};
    memcpy(item.words, &key, sizeof(Key));
    return item;
  }

  ODDEVEN_DEVICE Key key() const {
    Key result;
    memcpy(static_cast<void*>(&result), words, sizeof(Key));
    return result;
  }
};

/// Arithmetic keys of 64 bits with values.
template <class Key, class Order>
struct WideOrdering : CodedOrdering<Key, Order> {
  using Base = CodedOrdering<Key, Order>;
  using Base::Base;
  using Item = Positioned<typename Base::Word>;

  struct Before {
    ODDEVEN_DEVICE bool operator()(const Item& a, const Item& b) const {
      return choose(a.key() == b.key(), a.position < b.position, a.key() < b.key());
    }
  };

  ODDEVEN_DEVICE static Item item(Key key, int position, bool /*filled*/) {
    return Item::make(Base::Code::encode(key), position);
  }
  ODDEVEN_DEVICE static Key key(const Item& item) { return Base::Code::decode(item.key()); }
  ODDEVEN_DEVICE static int position(const Item& item) { return item.position; }

  SwapExchange<Before> exchange{};
};

/// Any keys under a caller's comparator, which never sees padding.
template <class Key, class Compare>
struct CustomOrdering {
  using Item = Positioned<Key>;

  /// Greater than the position of any key in a tile.
  static constexpr int padding_position = 0xffff;

  struct Before {
    Compare compare;

    ODDEVEN_DEVICE bool operator()(const Item& a, const Item& b) const {
      const bool earlier = a.position < b.position;
      if (greater(a.position, b.position) == padding_position) {
        return earlier;
      }
      // The earlier item comes first unless the later one's key is strictly before its own.
      const Key later_key = choose(earlier, b, a).key();
      const Key earlier_key = choose(earlier, a, b).key();
      return static_cast<bool>(compare(later_key, earlier_key)) != earlier;
    }
  };

  explicit CustomOrdering(Compare compare) : exchange{Before{compare}} {}

  ODDEVEN_DEVICE static Item item(const Key& key, int position, bool filled) {
    return Item::make(key, filled ? position : int{padding_position});
  }
  ODDEVEN_DEVICE static Key padding() { return Key{}; }
  ODDEVEN_DEVICE static Key key(const Item& item) { return item.key(); }
  ODDEVEN_DEVICE static int position(const Item& item) { return item.position; }
  ODDEVEN_DEVICE bool before(const Key& a, const Key& b) const {
    return static_cast<bool>(exchange.before.compare(a, b));
  }

  SwapExchange<Before> exchange;
};

template <class Order>
using IsCustomOrder =
    Bool<!std::is_same<Order, Ascending>::value && !std::is_same<Order, Descending>::value>;

/// The cheapest ordering for these types. `Value` is void for keys alone.
template <class Key, class Value, class Order>
using OrderingFor = std::conditional_t<
    IsCustomOrder<Order>::value, CustomOrdering<Key, Order>,
    std::conditional_t<std::is_void<Value>::value, WordOrdering<Key, Order>,
                       std::conditional_t<sizeof(Key) <= 4, PackedOrdering<Key, Order>,
                                          WideOrdering<Key, Order>>>>;

}  // namespace detail
}  // namespace oddeven
