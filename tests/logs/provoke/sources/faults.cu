// One compile-time fault for each macro.
#if defined(CLOCK_RATE)
#include <cuda_runtime.h>
int kilohertz(const cudaDeviceProp& device) {
  return device.clockRate;
}

#elif defined(TEXTURE)
texture<float, 1> samples;
__global__ void fetch(float* out) {
  *out = tex1Dfetch(samples, 0);
}

#elif defined(SHUFFLE)
__global__ void shift(int* out) {
  out[threadIdx.x] = __shfl_down(*out, 1);
}

#elif defined(BALLOT)
__global__ void vote(int* out) {
  *out = __ballot(*out);
}

#elif defined(ATOMIC_USE)
__global__ void add(double* sum) {
  atomicAdd(sum, 1.0);
}

#elif defined(ATOMIC_DEFINITION)
__device__ double atomicAdd(double* sum, double value) {
  return *sum += value;
}

#elif defined(THRUST_SORT)
#include <thrust/swap.h>
void order(int* first, int* last) {
  thrust::sort(first, last);
}

#elif defined(EXTERN_DEVICE)
__device__ int helper();
__global__ void call(int* out) {
  *out = helper();
}

#elif defined(SAMPLES)
#include <helper_cuda.h>

#elif defined(CUDNN)
#include <cudnn.h>
int preference() {
  return CUDNN_CONVOLUTION_FWD_PREFER_FASTEST;
}

#elif defined(CUSPARSE)
#include <cusparse.h>
void multiply() {
  cusparseScsrmv();
}

#elif defined(THREAD_SYNCHRONIZE)
void finish() {
  cudaThreadSynchronize();
}

#elif defined(CONTEXT)
#include <cuda.h>
void create(CUcontext* context) {
  cuCtxCreate(context, 0, 0);
}

#elif defined(RETURN_TYPE)
__device__ float __double2float_rn(int value);
__device__ int __double2float_rn(int value);

#elif defined(CONSTEXPR)
#include <limits>
__global__ void largest(int* out) {
  *out = std::numeric_limits<int>::max();
}

#elif defined(DP4A)
__global__ void dot(int* out) {
  *out = __dp4a(out[0], out[1], 0);
}

#elif defined(SHARED)
__global__ void stage(int* out) {
  __shared__ int tile[1 << 20];
  tile[out[0]] = 1;
  out[1] = tile[out[2]];
}

#elif defined(THC)
#include <THC/THC.h>

#elif defined(AT_CHECK_USE)
#include <c10/util/Exception.h>
void require(bool contiguous) {
  AT_CHECK(contiguous, "must be contiguous");
}

#elif defined(TYPO)
__global__ void store(int* out){* out = 1}

#elif defined(OTHER_HEADER)
#include <no_such_package/config.h>
#endif
