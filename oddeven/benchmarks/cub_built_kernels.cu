// What an expert would build from CUB's warp and block sorts, knowing the row length beforehand.

#include <cstddef>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <limits>
#include <type_traits>

#include "workload.hpp"

namespace benchmark {
namespace {

struct Less {
  template <class Key>
  __device__ bool operator()(Key a, Key b) const {
    return a < b;
  }
};

template <class Element>
using ValueOf = std::conditional_t<Element::has_values, int, cub::NullType>;

template <class Key>
constexpr Key padding_key = std::numeric_limits<Key>::max();

/// Blocks of 128 threads, with `Lanes` lanes to a row.
template <class Element, int Length, int Lanes>
struct WarpMergeRows {
  using Key = typename Element::Key;
  static constexpr int block_threads = 128;
  static constexpr int thread_items = (Length + Lanes - 1) / Lanes;
  static constexpr int row_count = block_threads / Lanes;
  using Sort = cub::WarpMergeSort<Key, thread_items, Lanes, ValueOf<Element>>;

  union Storage {
    typename Sort::TempStorage sort[row_count];
    int staged[row_count * Length + row_count * Length / 32 + 1];
  };

  /// Calls `move(global index, staged element)` for the block's elements, coalesced.
  template <class T, class Move>
  __device__ static void for_each_striped(Storage& storage, int n, Move move) {
    const int begin = static_cast<int>(blockIdx.x) * row_count * Length;
    const int count = min(n - begin, row_count * Length);
#pragma unroll
    for (int i = 0; i < thread_items; ++i) {
      const int index = i * block_threads + static_cast<int>(threadIdx.x);
      if (index < count) {
        move(begin + index, reinterpret_cast<T*>(storage.staged)[index + index / 32]);
      }
    }
    __syncthreads();
  }

  /// Calls `move(item number, staged element)` for this thread's part of its row.
  template <class T, class Move>
  __device__ static void for_each_blocked(Storage& storage, Move move) {
#pragma unroll
    for (int i = 0; i < thread_items; ++i) {
      const int column = static_cast<int>(threadIdx.x) % Lanes * thread_items + i;
      const int index = static_cast<int>(threadIdx.x) / Lanes * Length + column;
      if (Length % Lanes == 0 || column < Length) {
        move(i, reinterpret_cast<T*>(storage.staged)[index + index / 32]);
      }
    }
    __syncthreads();
  }

  template <class T>
  __device__ static void load(Storage& storage, const T* in, int n, T (&items)[thread_items]) {
    T fetched[thread_items];
    const int begin = static_cast<int>(blockIdx.x) * row_count * Length;
    cub::LoadDirectStriped<block_threads>(threadIdx.x, in + begin, fetched,
                                          min(n - begin, row_count * Length));
    int next = 0;
    for_each_striped<T>(storage, padding_key<int>,
                        [&](int, T& staged) { staged = fetched[next++]; });
    for (T& item : items) {
      item = padding_key<T>;
    }
    for_each_blocked<T>(storage, [&](int i, T& staged) { items[i] = staged; });
  }

  template <class T>
  __device__ static void store(Storage& storage, T* out, int n, const T (&items)[thread_items]) {
    for_each_blocked<T>(storage, [&](int i, T& staged) { staged = items[i]; });
    for_each_striped<T>(storage, n, [&](int index, T& staged) { out[index] = staged; });
  }

  __device__ static void run(const Workload& work, Storage& storage) {
    Key keys[thread_items];
    load(storage, static_cast<const Key*>(work.keys_in), work.n, keys);
    if constexpr (Element::has_values) {
      int values[thread_items];
      load(storage, work.values_in, work.n, values);
      Sort(storage.sort[threadIdx.x / Lanes]).StableSort(keys, values, Less{});
      __syncthreads();
      store(storage, work.values_out, work.n, values);
    } else {
      Sort(storage.sort[threadIdx.x / Lanes]).Sort(keys, Less{});
      __syncthreads();
    }
    store(storage, static_cast<Key*>(work.keys_out), work.n, keys);
  }
};

/// One block to a row.
template <class Element, int Length, int Threads>
struct BlockRadixRows {
  using Key = typename Element::Key;
  static constexpr int block_threads = Threads;
  static constexpr int thread_items = (Length + Threads - 1) / Threads;
  static constexpr int row_count = 1;
  using Sort = cub::BlockRadixSort<Key, Threads, thread_items, ValueOf<Element>, 5>;
  using Storage = typename Sort::TempStorage;

  __device__ static void run(const Workload& work, Storage& storage) {
    const int thread = static_cast<int>(threadIdx.x);
    const int begin = static_cast<int>(blockIdx.x) * Length;
    Key keys[thread_items];
    cub::LoadDirectStriped<Threads>(thread, static_cast<const Key*>(work.keys_in) + begin, keys,
                                    Length, Key{padding_key<Key>});
    if constexpr (Element::has_values) {
      int values[thread_items];
      cub::LoadDirectStriped<Threads>(thread, work.values_in + begin, values, Length);
      Sort(storage).SortBlockedToStriped(keys, values);
      cub::StoreDirectStriped<Threads>(thread, work.values_out + begin, values, Length);
    } else {
      Sort(storage).SortBlockedToStriped(keys);
    }
    cub::StoreDirectStriped<Threads>(thread, static_cast<Key*>(work.keys_out) + begin, keys,
                                     Length);
  }
};

template <class Rows>
__global__ void __launch_bounds__(Rows::block_threads) rows_kernel(Workload work) {
  extern __shared__ uint4 shared[];
  Rows::run(work, *reinterpret_cast<typename Rows::Storage*>(shared));
}

template <class Rows>
Contender contender(const char* name, const Workload& work) {
  constexpr int shared_bytes = sizeof(typename Rows::Storage);
  check(cudaFuncSetAttribute(rows_kernel<Rows>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             shared_bytes));
  return {name, [=] {
            const int blocks = (work.sequences + Rows::row_count - 1) / Rows::row_count;
            rows_kernel<Rows><<<blocks, Rows::block_threads, shared_bytes>>>(work);
            return cudaGetLastError();
          }};
}

template <class Element>
struct Shapes {
  const Workload& work;
  Contenders found;

  template <int Length, int... Lanes>
  void warp_merge() {
    if (work.length == Length) {
      (found.push_back(contender<WarpMergeRows<Element, Length, Lanes>>("CUB warp merge", work)),
       ...);
    }
  }

  template <int Length, int... Threads>
  void block_radix() {
    if (work.length == Length) {
      (found.push_back(
           contender<BlockRadixRows<Element, Length, Threads>>("CUB block radix", work)),
       ...);
    }
  }
};

}  // namespace

template <class Element>
Contenders cub_built_kernels(const Workload& work) {
  Shapes<Element> shapes{work, {}};
  if (work.sequences > 1) {
    shapes.template warp_merge<8, 2>();
    shapes.template warp_merge<10, 2>();
    shapes.template warp_merge<16, 2>();
    shapes.template warp_merge<32, 2>();
    shapes.template warp_merge<64, 4>();
    shapes.template warp_merge<100, 4, 8>();
    shapes.template warp_merge<128, 8>();
    shapes.template warp_merge<129, 8>();
    shapes.template warp_merge<256, 16>();
    shapes.template block_radix<1000, 32, 64>();
    shapes.template block_radix<1024, 32, 64>();
    shapes.template block_radix<3000, 128>();
    shapes.template block_radix<4096, 128, 256>();
    shapes.template block_radix<16384, 512>();
  }
  return shapes.found;
}

template Contenders cub_built_kernels<ODDEVEN_ELEMENT>(const Workload&);

}  // namespace benchmark
