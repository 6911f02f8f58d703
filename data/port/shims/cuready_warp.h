/* Added by cuready port. Follows which lanes of a warp take a branch, or stay in a loop. */
#ifndef CUREADY_WARP_H
#define CUREADY_WARP_H

#ifdef __CUDACC__
/* Every lane in `lanes` must call this. Those whose condition is false are dropped from it. */
static __device__ __forceinline__ bool cuready_narrow(unsigned& lanes, bool condition) {
  lanes = __ballot_sync(lanes, condition);
  return condition;
}
#endif

#endif /* CUREADY_WARP_H */
