// What compare-toolchains compiles: a kernel beside the parts of the C and C++ libraries that nvcc
// is known to stumble on.
#include <cmath>
#include <cstdlib>
#include <functional>
#include <type_traits>
#include <vector>

// nvcc only warns when it drops a standard that the host compiler lacks.
#if (STANDARD == 14 && __cplusplus <= 201103L) || (STANDARD == 17 && __cplusplus <= 201402L) || \
    (STANDARD == 20 && __cplusplus <= 201703L) || (STANDARD == 23 && __cplusplus <= 202002L)
#error the standard was ignored
#endif

__global__ void take_roots(float* values) {
  values[threadIdx.x] = sqrtf(values[threadIdx.x]);
}

void launch(std::vector<float>& values) {
  take_roots<<<1, 1>>>(values.data());
}
