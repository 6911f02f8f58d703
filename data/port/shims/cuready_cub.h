/* Added by cuready port. CUB's radix sort must not write over its input. */
#ifndef CUREADY_CUB_H
#define CUREADY_CUB_H

#include <cuda_runtime.h>

namespace cuready {

/* A copy of a sort's input, which lasts to the end of the statement. Making it and freeing it both
 * wait for the device. A failure leaves a null pointer, so that the sort fails too. */
class SortInput {
 public:
  SortInput() : copy_(NULL) {}
  ~SortInput() { cudaFree(copy_); }

  /* A call with no `storage` only asks for its size, and reads nothing. */
  template <class Item>
  Item* copy(const void* storage, Item* items, size_t count) {
    const size_t bytes = count * sizeof(Item);
    if (storage == NULL || bytes == 0) {
      return items;
    }
    const bool copied = cudaDeviceSynchronize() == cudaSuccess &&
                        cudaMalloc(&copy_, bytes) == cudaSuccess &&
                        cudaMemcpy(copy_, items, bytes, cudaMemcpyDefault) == cudaSuccess &&
                        cudaDeviceSynchronize() == cudaSuccess;
    return copied ? static_cast<Item*>(copy_) : NULL;
  }

 private:
  void* copy_;
};

} /* namespace cuready */

#endif /* CUREADY_CUB_H */
