// What a sort is given, and what it must return.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <thread>
#include <vector>

namespace bench {

using Key = std::int32_t;
using Offset = std::int32_t;

enum class Suite : std::uint8_t { curves, rows, segments };

/// `size` is the length of the one array, of each row, or of the longest segment.
struct Case {
  Suite suite;
  std::size_t size;
  /// For rows and segments, about how many keys there are in all.
  std::size_t batch_keys;

  std::size_t keys() const {
    const std::size_t whole_rows = std::max<std::size_t>(1, batch_keys / size);
    return suite == Suite::curves ? size : whole_rows * size;
  }
};

/// Random keys in segments, with the right answer. A case and a seed give the same problem in
/// every program, so that all sorts are timed on the same keys.
class Problem {
 public:
  Problem(const Case& shape, std::uint32_t seed) : shape_(shape), keys_(shape.keys()) {
    std::mt19937 random(seed);
    offsets_.push_back(0);
    for (std::size_t end = 0; end < keys_.size();) {
      const bool is_ragged = shape.suite == Suite::segments;
      end = std::min(keys_.size(), end + (is_ragged ? 1 + random() % shape.size : shape.size));
      offsets_.push_back(static_cast<Offset>(end));
    }
    std::generate(keys_.begin(), keys_.end(), [&] { return static_cast<Key>(random()); });
    sorted_ = keys_;
    sort_reference();
  }

  const Case& shape() const { return shape_; }
  const std::vector<Key>& keys() const { return keys_; }
  const std::vector<Key>& sorted() const { return sorted_; }
  /// Segment `i` is [offsets()[i], offsets()[i + 1]).
  const std::vector<Offset>& offsets() const { return offsets_; }
  std::size_t segments() const { return offsets_.size() - 1; }

 private:
  void sort_segments(std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      std::stable_sort(sorted_.begin() + offsets_[i], sorted_.begin() + offsets_[i + 1]);
    }
  }

  void sort_reference() {
    const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
    const std::size_t shares = std::min(cores, segments());
    std::vector<std::thread> helpers;
    for (std::size_t share = 1; share < shares; ++share) {
      helpers.emplace_back(&Problem::sort_segments, this, segments() * share / shares,
                           segments() * (share + 1) / shares);
    }
    sort_segments(0, segments() / shares);
    for (std::thread& helper : helpers) {
      helper.join();
    }
  }

  Case shape_;
  std::vector<Key> keys_;
  std::vector<Key> sorted_;
  std::vector<Offset> offsets_;
};

}  // namespace bench
