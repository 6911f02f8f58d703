// How a tile learns the number of keys that the earlier tiles of its row put in a bin, while they
// are still at work. This is Merrill and Garland's decoupled look-back.
//
// Each tile has a word for each bin, with a state above a count. It publishes its own count as soon
// as it has it, and later the total up to and including itself. Tiles are taken in order, so every
// tile that one waits for is already running. The states advance with each pass, modulo 4, so the
// words need no clearing between passes.
#pragma once

#include <cstddef>

#include "oddeven/platform.cuh"
#include "oddeven/radix/plan.cuh"

namespace oddeven {
namespace detail {

constexpr int count_bits = 30;
/// Only a row's last tile can reach a total of 2^count_bits, and no tile reads its words.
constexpr std::size_t longest_radix_row = std::size_t{1} << count_bits;

class LookBack {
 public:
  /// `word` is this tile's, for one bin. Those of the earlier tiles lie radix_bins apart before it,
  /// unless the tile `is_first` in its row.
  ODDEVEN_DEVICE LookBack(unsigned* word, bool is_first, int earlier_passes)
      : word_(word),
        is_first_(is_first),
        unwritten_(static_cast<unsigned>(2 * earlier_passes) << count_bits) {}

  ODDEVEN_DEVICE void publish_count(unsigned count) const {
    publish(is_first_ ? unsigned{totalled} : unsigned{counted}, count);
  }
  ODDEVEN_DEVICE void publish_total(unsigned total) const { publish(totalled, total); }

  /// The sum of the counts of the earlier tiles. It reads `Batch` words at once, and so up to that
  /// many before the first tile's, which must be readable.
  template <int Batch>
  ODDEVEN_DEVICE unsigned sum_earlier() const {
    unsigned sum = 0;
    const unsigned* next = word_;
    for (bool done = is_first_; !done;) {
      unsigned words[Batch];
#pragma unroll
      for (int i = 0; i < Batch; ++i) {
        words[i] = load(next - (i + 1) * radix_bins);
      }
#pragma unroll
      for (int i = 0; i < Batch; ++i) {
        const unsigned word = words[i] - unwritten_;
        if (word >> count_bits != 1) {
          done = word >= totalled;
          sum += done ? word : 0;
          break;
        }
        sum += word;
        next -= radix_bins;
      }
    }
    return sum % counted;
  }

 private:
  static constexpr unsigned counted = 1U << count_bits;
  static constexpr unsigned totalled = 2U << count_bits;

  ODDEVEN_DEVICE void publish(unsigned state, unsigned count) const {
    const unsigned word = unwritten_ + state + count % counted;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" : : "l"(word_), "r"(word) : "memory");
#else
    *static_cast<volatile unsigned*>(word_) = word;
#endif
  }

  ODDEVEN_DEVICE static unsigned load(const unsigned* address) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    unsigned word;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(address) : "memory");
    return word;
#else
    return *static_cast<const volatile unsigned*>(address);
#endif
  }

  unsigned* word_;
  bool is_first_;
  unsigned unwritten_;
};

}  // namespace detail
}  // namespace oddeven
