/* Added by cuready port. Runs the rest of a thread's work after the kernels that it launched. */
#ifndef CUREADY_TAIL_LAUNCH_H
#define CUREADY_TAIL_LAUNCH_H

#ifdef __CUDACC__
namespace cuready {

template <class Work>
__global__ void run_in_tail(Work work) {
  work();
}

/* The work starts when the whole calling grid, and all that it launched, have ended. */
template <class Work>
__device__ void after_launches(Work work) {
  run_in_tail<<<1, 1, 0, cudaStreamTailLaunch>>>(work);
  /* Work that is dropped would leave a wrong result and no error. */
  if (cudaGetLastError() != cudaSuccess) {
    __trap();
  }
}

}  // namespace cuready
#endif

#endif /* CUREADY_TAIL_LAUNCH_H */
