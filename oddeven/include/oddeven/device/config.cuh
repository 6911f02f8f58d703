// Everything that is known of a sort at compile time.
#pragma once

#include <cstddef>
#include <type_traits>

#include "oddeven/block/sorter.cuh"
#include "oddeven/platform.cuh"
#include "oddeven/thread/ordering.cuh"
#include "oddeven/tuning.cuh"
#include "oddeven/types.hpp"

namespace oddeven {
namespace detail {

/// The shared memory that a block can have on every device, and on the most generous one.
constexpr std::size_t kPortableSharedBytes = std::size_t{48} << 10;
constexpr std::size_t kMostSharedBytes = std::size_t{227} << 10;

/// `ValueType` is void for keys alone.
template <class KeyType, class ValueType, class Order>
struct Config {
  using Key = KeyType;
  using Value = ValueType;
  using Input = Pairs<const Key, const Value>;
  using Output = Pairs<Key, Value>;
  using Ordering = OrderingFor<Key, Value, Order>;
  using Tuning = detail::Tuning<greater(sizeof(typename Ordering::Item), ValueBytes<Value>::value),
                                IsCustomOrder<Order>::value>;

  static_assert(std::is_trivially_copyable<Key>::value &&
                    (std::is_void<Value>::value || std::is_trivially_copyable<Value>::value),
                "keys and values must be trivially copyable");

  /// Whether the order of equivalent keys shows in the result.
  static constexpr bool kTiesShow = IsCustomOrder<Order>::value || !std::is_void<Value>::value;
};

template <class Config, int LogThreads>
constexpr std::size_t tile_shared_bytes() {
  return sizeof(typename TileSorter<Config, LogThreads>::Storage);
}

/// The logarithm of the largest team whose tile fits `shared_bytes`.
template <class Config>
constexpr int largest_team(std::size_t shared_bytes) {
  int log_threads = kLogWarpThreads;
  std::size_t bytes = tile_shared_bytes<Config, kLogWarpThreads>();
  for (; log_threads < Config::Tuning::kLogMaxThreads && 2 * bytes <= shared_bytes; bytes *= 2) {
    ++log_threads;
  }
  return log_threads;
}

/// The second argument of `__launch_bounds__`, for blocks of `Threads`.
template <class Config, int Threads>
struct ResidentBlocks : Int<greater(Config::Tuning::kResidentThreads / Threads, 1)> {};

}  // namespace detail
}  // namespace oddeven
