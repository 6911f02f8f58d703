//: cuready_symmetric
/* Writes each entry of the stored triangle at its own place and at its mirror image, and moves the
 * rows' `ends` on. With no `new_columns`, it only moves them. */
static __inline void cuready_place_entries(cusparseMatDescr_t layout, int rows, size_t width,
                                           const char* values, const int* row_starts,
                                           const int* column_of, int* ends, int* new_columns,
                                           char* new_values) {
  const int base = cusparseGetMatIndexBase(layout) == CUSPARSE_INDEX_BASE_ONE;
  const int is_lower = cusparseGetMatFillMode(layout) == CUSPARSE_FILL_MODE_LOWER;
  int row, entry, side;
  for (row = 0; row < rows; ++row) {
    for (entry = row_starts[row] - base; entry < row_starts[row + 1] - base; ++entry) {
      const int place[2] = {row, column_of[entry] - base};
      const int sides = place[1] == row ? 1 : (place[1] < row) == is_lower ? 2 : 0;
      for (side = 0; side < sides; ++side) {
        const int slot = ends[place[side]]++;
        if (new_columns) {
          new_columns[slot] = place[1 - side];
          memcpy(new_values + slot * width, values + entry * width, width);
        }
      }
    }
  }
}

/* The successors know general matrices only, so both triangles are stored for the call. */
static __inline cusparseStatus_t cuready_mirror(CureadySparseCall* call, cudaDataType type,
                                                int rows, int entries, cusparseMatDescr_t layout,
                                                const void* values, const int* row_starts,
                                                const int* column_of) {
  const size_t width = type == CUDA_R_32F ? 4 : type == CUDA_C_64F ? 16 : 8;
  const size_t columns_at = 2 * width * entries, starts_at = columns_at + 2 * sizeof(int) * entries;
  const size_t bytes = starts_at + (rows + 2) * sizeof(int);
  char* own_values = (char*)cuready_host_copy(values, entries * width);
  int* own_starts = (int*)cuready_host_copy(row_starts, (rows + 1) * sizeof(int));
  int* own_columns = (int*)cuready_host_copy(column_of, entries * sizeof(int));
  char* whole = (char*)calloc(bytes, 1);
  cusparseStatus_t status = CUSPARSE_STATUS_ALLOC_FAILED;
  if (own_values && own_starts && own_columns && whole &&
      cudaMalloc(&call->matrix, bytes) == cudaSuccess) {
    int* starts = (int*)(whole + starts_at);
    char* kept = (char*)call->matrix;
    int row;
    cuready_place_entries(layout, rows, width, own_values, own_starts, own_columns, starts + 2,
                          NULL, NULL);
    for (row = 0; row < rows; ++row) {
      starts[row + 2] += starts[row + 1];
    }
    cuready_place_entries(layout, rows, width, own_values, own_starts, own_columns, starts + 1,
                          (int*)(whole + columns_at), whole);
    if (cudaMemcpy(kept, whole, bytes, cudaMemcpyDefault) == cudaSuccess &&
        cudaDeviceSynchronize() == cudaSuccess) {
      status = cusparseCreateCsr(&call->sparse, rows, rows, starts[rows], kept + starts_at,
                                 kept + columns_at, kept, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_BASE_ZERO, type);
    }
  }
  free(own_values);
  free(own_starts);
  free(own_columns);
  free(whole);
  return status;
}
#define CUREADY_MIRROR cuready_mirror

/* In a file that nvcc compiles, a real matrix is multiplied by a vector as it is stored. */
#ifdef __CUDACC__
extern "C++" {
namespace cuready {

/* A factor that the handle's pointer mode puts on the host or on the device. */
template <class Value>
struct Factor {
  Value given;
  const Value* on_device;
  __device__ Value get() const { return on_device ? *on_device : given; }
};

static __device__ __inline__ void add_to(float* sum, float term) {
  atomicAdd(sum, term);
}
static __device__ __inline__ void add_to(double* sum, double term) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
  atomicAdd(sum, term);
#else
  unsigned long long* const bits = (unsigned long long*)sum;
  unsigned long long seen = *bits, before;
  do {
    before = seen;
    seen = atomicCAS(bits, before, __double_as_longlong(__longlong_as_double(before) + term));
  } while (seen != before);
#endif
}

template <class Value>
static __global__ void keep_part(int rows, Factor<Value> keep, Value* output) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    output[row] = keep.get() == 0 ? 0 : keep.get() * output[row];
  }
}

/* Each row has `1 << shift` threads. */
template <class Value>
static __global__ void add_both_triangles(int rows, int shift, int base, bool is_lower,
                                          Factor<Value> scale, const Value* values,
                                          const int* row_starts, const int* column_of,
                                          const Value* input, Value* output) {
  const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  const int row = (int)(thread >> shift);
  if (row >= rows) {
    return;
  }
  const Value own = scale.get() * input[row];
  Value sum = 0;
  int entry = row_starts[row] - base + (int)(thread & ((1 << shift) - 1));
  for (; entry < row_starts[row + 1] - base; entry += 1 << shift) {
    const int column = column_of[entry] - base;
    if (column == row || (column < row) == is_lower) {
      sum += values[entry] * input[column];
    }
    if (column != row && (column < row) == is_lower) {
      add_to(output + column, values[entry] * own);
    }
  }
  add_to(output + row, scale.get() * sum);
}

template <class Value, bool is_real = !__is_class(Value)>
struct SymmetricProduct {
  template <class... Given>
  static bool run(cusparseStatus_t*, Given...) {
    return false;
  }
};

template <class Value>
struct SymmetricProduct<Value, true> {
  static bool run(cusparseStatus_t* status, cusparseHandle_t handle, int rows, int entries,
                  const Value* scale, cusparseMatDescr_t layout, const Value* values,
                  const int* row_starts, const int* column_of, const Value* input,
                  const Value* keep, Value* output) {
    cudaStream_t stream = 0;
    cusparsePointerMode_t mode = CUSPARSE_POINTER_MODE_HOST;
    if (cusparseGetStream(handle, &stream) || cusparseGetPointerMode(handle, &mode)) {
      return false;
    }
    const bool on_host = mode == CUSPARSE_POINTER_MODE_HOST;
    const Factor<Value> factors[2] = {{on_host ? *scale : 0, on_host ? NULL : scale},
                                      {on_host ? *keep : 0, on_host ? NULL : keep}};
    int shift = 0;
    while (shift < 5 && (8 << shift) < entries / rows) {
      ++shift;
    }
    const cudaError_t earlier = cudaPeekAtLastError();
    keep_part<<<(rows + 255) / 256, 256, 0, stream>>>(rows, factors[1], output);
    add_both_triangles<<<(unsigned)((((size_t)rows << shift) + 255) / 256), 256, 0, stream>>>(
        rows, shift, cusparseGetMatIndexBase(layout) == CUSPARSE_INDEX_BASE_ONE,
        cusparseGetMatFillMode(layout) == CUSPARSE_FILL_MODE_LOWER, factors[0], values, row_starts,
        column_of, input, output);
    *status = cudaPeekAtLastError() == earlier ? CUSPARSE_STATUS_SUCCESS
                                               : CUSPARSE_STATUS_EXECUTION_FAILED;
    return true;
  }
};

template <class Value, class... Given>
bool multiply_symmetric(const Value*, Given... given) {
  return SymmetricProduct<Value>::run(given...);
}

}  // namespace cuready
}
#define CUREADY_RETURN_IF_SYMMETRIC                                                              \
  if (cusparseGetMatType(layout) == CUSPARSE_MATRIX_TYPE_SYMMETRIC && rows == columns &&         \
      rows > 0 &&                                                                                \
      cuready::multiply_symmetric(values, &status, handle, rows, entries, scale, layout, values, \
                                  row_starts, column_of, input, keep, output)) {                 \
    return status;                                                                               \
  }
#endif
