/* Added by cuready port. Removed cuSPARSE calls on top of their successors, for C and C++.
 * Each call allocates and frees its own work buffer. */
#ifndef CUREADY_CUSPARSE_H
#define CUREADY_CUSPARSE_H

#include <cuda_runtime_api.h>
#include <cusparse.h>
#include <stdlib.h>
#include <string.h>

#if CUDART_VERSION >= 11000

/* Makes the call unless an earlier one failed. */
#define CUREADY_THEN(call) status = status == CUSPARSE_STATUS_SUCCESS ? (call) : status

/* What one call creates, and cuready_release() destroys. */
typedef struct {
  cusparseSpMatDescr_t sparse;
  cusparseDnVecDescr_t vectors[2];
  cusparseDnMatDescr_t dense[2];
  size_t bytes;
  void* buffer;
  void* matrix;
} CureadySparseCall;

static __inline CureadySparseCall cuready_sparse_call(void) {
  const CureadySparseCall call = {NULL, {NULL, NULL}, {NULL, NULL}, 0, NULL, NULL};
  return call;
}

static __inline cusparseStatus_t cuready_allocate(CureadySparseCall* call) {
  const cudaError_t status = cudaMalloc(&call->buffer, call->bytes + 1);
  return status == cudaSuccess ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ALLOC_FAILED;
}

static __inline cusparseStatus_t cuready_release(CureadySparseCall* call, cusparseStatus_t status) {
  int side;
  cudaFree(call->buffer);
  cudaFree(call->matrix);
  for (side = 0; side < 2; ++side) {
    if (call->vectors[side]) {
      cusparseDestroyDnVec(call->vectors[side]);
    }
    if (call->dense[side]) {
      cusparseDestroyDnMat(call->dense[side]);
    }
  }
  if (call->sparse) {
    cusparseDestroySpMat(call->sparse);
  }
  return status;
}

//: cuready_host_copy
/* Waits for the device. The caller frees the copy, which is null after a failure. */
static __inline void* cuready_host_copy(const void* array, size_t bytes) {
  void* copy = cudaDeviceSynchronize() == cudaSuccess ? malloc(bytes + 1) : NULL;
  if (copy && cudaMemcpy(copy, array, bytes, cudaMemcpyDefault) != cudaSuccess) {
    free(copy);
    return NULL;
  }
  return copy;
}

//+ cusparse_symmetric.h
//: cuready_count_entries
static __inline cusparseStatus_t cuready_count_entries(const int* row_starts, int rows,
                                                       cusparseMatDescr_t layout, int* entries) {
  if (cudaDeviceSynchronize() != cudaSuccess ||
      cudaMemcpy(entries, row_starts + rows, sizeof(int), cudaMemcpyDefault) != cudaSuccess) {
    return CUSPARSE_STATUS_EXECUTION_FAILED;
  }
  *entries -= cusparseGetMatIndexBase(layout) == CUSPARSE_INDEX_BASE_ONE ? 1 : 0;
  return CUSPARSE_STATUS_SUCCESS;
}

//: cuready_describe_csr
/* Some of a matrix's rows start at a later entry than its first, which the successors refuse. The
 * call keeps a copy of their starts that counts from there. */
static __inline cusparseStatus_t cuready_move_starts(CureadySparseCall* call, int rows, int skipped,
                                                     const int* row_starts) {
  const size_t bytes = (rows + 1) * sizeof(int);
  int* starts = (int*)cuready_host_copy(row_starts, bytes);
  int row, is_copied;
  for (row = 0; starts && row <= rows; ++row) {
    starts[row] -= skipped;
  }
  is_copied = starts && cudaMalloc(&call->matrix, bytes) == cudaSuccess &&
              cudaMemcpy(call->matrix, starts, bytes, cudaMemcpyDefault) == cudaSuccess &&
              cudaDeviceSynchronize() == cudaSuccess;
  free(starts);
  return is_copied ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ALLOC_FAILED;
}

/* The old calls went by `row_starts`, and let a wrong number of `entries` pass. */
static __inline cusparseStatus_t cuready_describe_csr(CureadySparseCall* call, cudaDataType type,
                                                      int rows, int columns, int entries,
                                                      cusparseMatDescr_t layout, const void* values,
                                                      const int* row_starts, const int* column_of) {
  const int base = cusparseGetMatIndexBase(layout) == CUSPARSE_INDEX_BASE_ONE;
  const size_t width = type == CUDA_R_32F ? 4 : type == CUDA_C_64F ? 16 : 8;
  int ends[2] = {0, 0};
  int skipped = 0;
  if (column_of && rows > 0) {
    if (cudaDeviceSynchronize() != cudaSuccess ||
        cudaMemcpy2D(ends, sizeof(int), row_starts, rows * sizeof(int), sizeof(int), 2,
                     cudaMemcpyDefault) != cudaSuccess) {
      return CUSPARSE_STATUS_EXECUTION_FAILED;
    }
    skipped = ends[0] - base;
    entries = ends[1] - base;
  }
#ifdef CUREADY_MIRROR
  if (cusparseGetMatType(layout) == CUSPARSE_MATRIX_TYPE_SYMMETRIC && values && rows == columns) {
    return CUREADY_MIRROR(call, type, rows, entries, layout, values, row_starts, column_of);
  }
#endif
  if (cusparseGetMatType(layout) != CUSPARSE_MATRIX_TYPE_GENERAL) {
    return CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
  }
  if (skipped > 0) {
    if (cuready_move_starts(call, rows, skipped, row_starts)) {
      return CUSPARSE_STATUS_ALLOC_FAILED;
    }
    row_starts = (const int*)call->matrix;
    values = values ? (const char*)values + skipped * width : values;
    column_of += skipped;
    entries -= skipped;
  }
  return cusparseCreateCsr(&call->sparse, rows, columns, entries, (void*)row_starts,
                           (void*)column_of, (void*)values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                           cusparseGetMatIndexBase(layout), type);
}

//: CUREADY_CSRMV
#ifndef CUREADY_RETURN_IF_SYMMETRIC
#define CUREADY_RETURN_IF_SYMMETRIC
#endif
#define CUREADY_CSRMV(name, Value, type)                                                          \
  static __inline cusparseStatus_t name(                                                          \
      cusparseHandle_t handle, cusparseOperation_t operation, int rows, int columns, int entries, \
      const Value* scale, cusparseMatDescr_t layout, const Value* values, const int* row_starts,  \
      const int* column_of, const Value* input, const Value* keep, Value* output) {               \
    const int plain = operation == CUSPARSE_OPERATION_NON_TRANSPOSE;                              \
    CureadySparseCall call = cuready_sparse_call();                                               \
    cusparseStatus_t status = CUSPARSE_STATUS_SUCCESS;                                            \
    CUREADY_RETURN_IF_SYMMETRIC                                                                   \
    CUREADY_THEN(cuready_describe_csr(&call, type, rows, columns, entries, layout, values,        \
                                      row_starts, column_of));                                    \
    CUREADY_THEN(                                                                                 \
        cusparseCreateDnVec(&call.vectors[0], plain ? columns : rows, (void*)input, type));       \
    CUREADY_THEN(cusparseCreateDnVec(&call.vectors[1], plain ? rows : columns, output, type));    \
    CUREADY_THEN(cusparseSpMV_bufferSize(handle, operation, scale, call.sparse, call.vectors[0],  \
                                         keep, call.vectors[1], type, CUSPARSE_SPMV_ALG_DEFAULT,  \
                                         &call.bytes));                                           \
    CUREADY_THEN(cuready_allocate(&call));                                                        \
    CUREADY_THEN(cusparseSpMV(handle, operation, scale, call.sparse, call.vectors[0], keep,       \
                              call.vectors[1], type, CUSPARSE_SPMV_ALG_DEFAULT, call.buffer));    \
    return cuready_release(&call, status);                                                        \
  }

//: since=11.0 cusparseScsrmv
CUREADY_CSRMV(cusparseScsrmv, float, CUDA_R_32F)
//: since=11.0 cusparseDcsrmv
CUREADY_CSRMV(cusparseDcsrmv, double, CUDA_R_64F)
//: since=11.0 cusparseCcsrmv
CUREADY_CSRMV(cusparseCcsrmv, cuComplex, CUDA_C_32F)
//: since=11.0 cusparseZcsrmv
CUREADY_CSRMV(cusparseZcsrmv, cuDoubleComplex, CUDA_C_64F)
//: since=11.0 cusparseScsrmv_mp
CUREADY_CSRMV(cusparseScsrmv_mp, float, CUDA_R_32F)
//: since=11.0 cusparseDcsrmv_mp
CUREADY_CSRMV(cusparseDcsrmv_mp, double, CUDA_R_64F)
//: since=11.0 cusparseHybMat_t cusparseCreateHybMat cusparseDestroyHybMat

/* HYB has no successor. This holds a copy of the matrix in CSR, and is as fast as CSR. */
typedef struct {
  int rows;
  int columns;
  int entries;
  cusparseMatDescr_t layout;
  void* arrays[3];
}* cusparseHybMat_t;

typedef enum {
  CUSPARSE_HYB_PARTITION_AUTO,
  CUSPARSE_HYB_PARTITION_USER,
  CUSPARSE_HYB_PARTITION_MAX
} cusparseHybPartition_t;

static __inline cusparseStatus_t cusparseCreateHybMat(cusparseHybMat_t* matrix) {
  *matrix = (cusparseHybMat_t)calloc(1, sizeof **matrix);
  return *matrix ? cusparseCreateMatDescr(&(*matrix)->layout) : CUSPARSE_STATUS_ALLOC_FAILED;
}

static __inline cusparseStatus_t cusparseDestroyHybMat(cusparseHybMat_t matrix) {
  const cusparseStatus_t status = cusparseDestroyMatDescr(matrix->layout);
  cudaFree(matrix->arrays[0]);
  cudaFree(matrix->arrays[1]);
  cudaFree(matrix->arrays[2]);
  free(matrix);
  return status;
}
//: CUREADY_HYB

static __inline cusparseStatus_t cuready_keep_copy(void** copy, const void* array, size_t bytes) {
  const int kept = cudaFree(*copy) == cudaSuccess && cudaMalloc(copy, bytes + 1) == cudaSuccess &&
                   cudaMemcpy(*copy, array, bytes, cudaMemcpyDefault) == cudaSuccess;
  return kept ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ALLOC_FAILED;
}

#define CUREADY_HYB(convert, multiply, Value, csr_multiply)                                        \
  static __inline cusparseStatus_t convert(                                                        \
      cusparseHandle_t handle, int rows, int columns, cusparseMatDescr_t layout,                   \
      const Value* values, const int* row_starts, const int* column_of, cusparseHybMat_t matrix,   \
      int ell_width, cusparseHybPartition_t partition) {                                           \
    cusparseStatus_t status = cuready_count_entries(row_starts, rows, layout, &matrix->entries);   \
    (void)handle, (void)ell_width, (void)partition;                                                \
    matrix->rows = rows;                                                                           \
    matrix->columns = columns;                                                                     \
    CUREADY_THEN(cusparseSetMatIndexBase(matrix->layout, cusparseGetMatIndexBase(layout)));        \
    CUREADY_THEN(cuready_keep_copy(&matrix->arrays[0], values, matrix->entries * sizeof(Value)));  \
    CUREADY_THEN(cuready_keep_copy(&matrix->arrays[1], row_starts, (rows + 1) * sizeof(int)));     \
    CUREADY_THEN(cuready_keep_copy(&matrix->arrays[2], column_of, matrix->entries * sizeof(int))); \
    return status;                                                                                 \
  }                                                                                                \
  static __inline cusparseStatus_t multiply(                                                       \
      cusparseHandle_t handle, cusparseOperation_t operation, const Value* scale,                  \
      cusparseMatDescr_t layout, cusparseHybMat_t matrix, const Value* input, const Value* keep,   \
      Value* output) {                                                                             \
    (void)layout;                                                                                  \
    return csr_multiply(handle, operation, matrix->rows, matrix->columns, matrix->entries, scale,  \
                        matrix->layout, (const Value*)matrix->arrays[0],                           \
                        (const int*)matrix->arrays[1], (const int*)matrix->arrays[2], input, keep, \
                        output);                                                                   \
  }

//: since=11.0 cusparseScsr2hyb cusparseShybmv
CUREADY_HYB(cusparseScsr2hyb, cusparseShybmv, float, cusparseScsrmv)
//: since=11.0 cusparseDcsr2hyb cusparseDhybmv
CUREADY_HYB(cusparseDcsr2hyb, cusparseDhybmv, double, cusparseDcsrmv)
//: cuready_csrmm

static __inline cusparseStatus_t cuready_csrmm(cudaDataType type, cusparseHandle_t handle,
                                               cusparseOperation_t on_sparse,
                                               cusparseOperation_t on_input, int rows, int vectors,
                                               int columns, int entries, const void* scale,
                                               cusparseMatDescr_t layout, const void* values,
                                               const int* row_starts, const int* column_of,
                                               const void* input, int input_stride,
                                               const void* keep, void* output, int output_stride) {
  const int plain = on_sparse == CUSPARSE_OPERATION_NON_TRANSPOSE;
  const int plain_input = on_input == CUSPARSE_OPERATION_NON_TRANSPOSE;
  const int inner = plain ? columns : rows;
  CureadySparseCall call = cuready_sparse_call();
  cusparseStatus_t status = cuready_describe_csr(&call, type, rows, columns, entries, layout,
                                                 values, row_starts, column_of);
  CUREADY_THEN(cusparseCreateDnMat(&call.dense[0], plain_input ? inner : vectors,
                                   plain_input ? vectors : inner, input_stride, (void*)input, type,
                                   CUSPARSE_ORDER_COL));
  CUREADY_THEN(cusparseCreateDnMat(&call.dense[1], plain ? rows : columns, vectors, output_stride,
                                   output, type, CUSPARSE_ORDER_COL));
  CUREADY_THEN(cusparseSpMM_bufferSize(handle, on_sparse, on_input, scale, call.sparse,
                                       call.dense[0], keep, call.dense[1], type,
                                       CUSPARSE_SPMM_ALG_DEFAULT, &call.bytes));
  CUREADY_THEN(cuready_allocate(&call));
  CUREADY_THEN(cusparseSpMM(handle, on_sparse, on_input, scale, call.sparse, call.dense[0], keep,
                            call.dense[1], type, CUSPARSE_SPMM_ALG_DEFAULT, call.buffer));
  return cuready_release(&call, status);
}
//: CUREADY_CSRMM

#define CUREADY_CSRMM(name, Value, type)                                                           \
  static __inline cusparseStatus_t name(                                                           \
      cusparseHandle_t handle, cusparseOperation_t on_sparse, int rows, int vectors, int columns,  \
      int entries, const Value* scale, cusparseMatDescr_t layout, const Value* values,             \
      const int* row_starts, const int* column_of, const Value* input, int input_stride,           \
      const Value* keep, Value* output, int output_stride) {                                       \
    return cuready_csrmm(type, handle, on_sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, rows, vectors, \
                         columns, entries, scale, layout, values, row_starts, column_of, input,    \
                         input_stride, keep, output, output_stride);                               \
  }

//: since=11.0 cusparseScsrmm
CUREADY_CSRMM(cusparseScsrmm, float, CUDA_R_32F)
//: since=11.0 cusparseDcsrmm
CUREADY_CSRMM(cusparseDcsrmm, double, CUDA_R_64F)
//: since=11.0 cusparseCcsrmm
CUREADY_CSRMM(cusparseCcsrmm, cuComplex, CUDA_C_32F)
//: since=11.0 cusparseZcsrmm
CUREADY_CSRMM(cusparseZcsrmm, cuDoubleComplex, CUDA_C_64F)
//: CUREADY_CSRMM2

#define CUREADY_CSRMM2(name, Value, type)                                                          \
  static __inline cusparseStatus_t name(                                                           \
      cusparseHandle_t handle, cusparseOperation_t on_sparse, cusparseOperation_t on_input,        \
      int rows, int vectors, int columns, int entries, const Value* scale,                         \
      cusparseMatDescr_t layout, const Value* values, const int* row_starts, const int* column_of, \
      const Value* input, int input_stride, const Value* keep, Value* output, int output_stride) { \
    return cuready_csrmm(type, handle, on_sparse, on_input, rows, vectors, columns, entries,       \
                         scale, layout, values, row_starts, column_of, input, input_stride, keep,  \
                         output, output_stride);                                                   \
  }

//: since=11.0 cusparseScsrmm2
CUREADY_CSRMM2(cusparseScsrmm2, float, CUDA_R_32F)
//: since=11.0 cusparseDcsrmm2
CUREADY_CSRMM2(cusparseDcsrmm2, double, CUDA_R_64F)
//: since=11.0 cusparseCcsrmm2
CUREADY_CSRMM2(cusparseCcsrmm2, cuComplex, CUDA_C_32F)
//: since=11.0 cusparseZcsrmm2
CUREADY_CSRMM2(cusparseZcsrmm2, cuDoubleComplex, CUDA_C_64F)
//: CUREADY_CSR2CSC

#define CUREADY_CSR2CSC(name, Value, type)                                                         \
  static __inline cusparseStatus_t name(                                                           \
      cusparseHandle_t handle, int rows, int columns, int entries, const Value* values,            \
      const int* row_starts, const int* column_of, Value* new_values, int* row_of,                 \
      int* column_starts, cusparseAction_t action, cusparseIndexBase_t base) {                     \
    CureadySparseCall call = cuready_sparse_call();                                                \
    cusparseStatus_t status = cusparseCsr2cscEx2_bufferSize(                                       \
        handle, rows, columns, entries, values, row_starts, column_of, new_values, column_starts,  \
        row_of, type, action, base, CUSPARSE_CSR2CSC_ALG1, &call.bytes);                           \
    CUREADY_THEN(cuready_allocate(&call));                                                         \
    CUREADY_THEN(cusparseCsr2cscEx2(handle, rows, columns, entries, values, row_starts, column_of, \
                                    new_values, column_starts, row_of, type, action, base,         \
                                    CUSPARSE_CSR2CSC_ALG1, call.buffer));                          \
    return cuready_release(&call, status);                                                         \
  }

//: since=11.0 cusparseScsr2csc
CUREADY_CSR2CSC(cusparseScsr2csc, float, CUDA_R_32F)
//: since=11.0 cusparseDcsr2csc
CUREADY_CSR2CSC(cusparseDcsr2csc, double, CUDA_R_64F)
//: since=11.0 cusparseCcsr2csc
CUREADY_CSR2CSC(cusparseCcsr2csc, cuComplex, CUDA_C_32F)
//: since=11.0 cusparseZcsr2csc
CUREADY_CSR2CSC(cusparseZcsr2csc, cuDoubleComplex, CUDA_C_64F)
//: CUREADY_GTSV

#define CUREADY_GTSV(name, Value, successor)                                                    \
  static __inline cusparseStatus_t name(cusparseHandle_t handle, int rows, int sides,           \
                                        const Value* lower, const Value* diagonal,              \
                                        const Value* upper, Value* solution, int stride) {      \
    CureadySparseCall call = cuready_sparse_call();                                             \
    cusparseStatus_t status = successor##_bufferSizeExt(handle, rows, sides, lower, diagonal,   \
                                                        upper, solution, stride, &call.bytes);  \
    CUREADY_THEN(cuready_allocate(&call));                                                      \
    CUREADY_THEN(                                                                               \
        successor(handle, rows, sides, lower, diagonal, upper, solution, stride, call.buffer)); \
    return cuready_release(&call, status);                                                      \
  }

//: since=11.0 cusparseSgtsv
CUREADY_GTSV(cusparseSgtsv, float, cusparseSgtsv2)
//: since=11.0 cusparseDgtsv
CUREADY_GTSV(cusparseDgtsv, double, cusparseDgtsv2)
//: since=11.0 cusparseSgtsv_nopivot
CUREADY_GTSV(cusparseSgtsv_nopivot, float, cusparseSgtsv2_nopivot)
//: since=11.0 cusparseDgtsv_nopivot
CUREADY_GTSV(cusparseDgtsv_nopivot, double, cusparseDgtsv2_nopivot)
//: CUREADY_GTSV_BATCH

#define CUREADY_GTSV_BATCH(name, Value, successor)                                                \
  static __inline cusparseStatus_t name(cusparseHandle_t handle, int rows, const Value* lower,    \
                                        const Value* diagonal, const Value* upper,                \
                                        Value* solution, int systems, int stride) {               \
    CureadySparseCall call = cuready_sparse_call();                                               \
    cusparseStatus_t status = successor##_bufferSizeExt(handle, rows, lower, diagonal, upper,     \
                                                        solution, systems, stride, &call.bytes);  \
    CUREADY_THEN(cuready_allocate(&call));                                                        \
    CUREADY_THEN(                                                                                 \
        successor(handle, rows, lower, diagonal, upper, solution, systems, stride, call.buffer)); \
    return cuready_release(&call, status);                                                        \
  }

//: since=11.0 cusparseSgtsvStridedBatch
CUREADY_GTSV_BATCH(cusparseSgtsvStridedBatch, float, cusparseSgtsv2StridedBatch)
//: since=11.0 cusparseDgtsvStridedBatch
CUREADY_GTSV_BATCH(cusparseDgtsvStridedBatch, double, cusparseDgtsv2StridedBatch)
//+ cusparse_products.h
//+ cusparse_sums.h
//:

#endif /* CUDART_VERSION >= 11000 */
#if CUDART_VERSION >= 12000
//: CUREADY_DENSE2CSR

#define CUREADY_DENSE2CSR(name, Value, type)                                                       \
  static __inline cusparseStatus_t name(cusparseHandle_t handle, int rows, int columns,            \
                                        cusparseMatDescr_t layout, const Value* dense, int stride, \
                                        const int* row_lengths, Value* values, int* row_starts,    \
                                        int* column_of) {                                          \
    const cusparseDenseToSparseAlg_t method = CUSPARSE_DENSETOSPARSE_ALG_DEFAULT;                  \
    CureadySparseCall call = cuready_sparse_call();                                                \
    cusparseStatus_t status =                                                                      \
        cuready_describe_csr(&call, type, rows, columns, 0, layout, NULL, row_starts, NULL);       \
    (void)row_lengths;                                                                             \
    CUREADY_THEN(cusparseCreateDnMat(&call.dense[0], rows, columns, stride, (void*)dense, type,    \
                                     CUSPARSE_ORDER_COL));                                         \
    CUREADY_THEN(cusparseDenseToSparse_bufferSize(handle, call.dense[0], call.sparse, method,      \
                                                  &call.bytes));                                   \
    CUREADY_THEN(cuready_allocate(&call));                                                         \
    CUREADY_THEN(                                                                                  \
        cusparseDenseToSparse_analysis(handle, call.dense[0], call.sparse, method, call.buffer));  \
    CUREADY_THEN(cusparseCsrSetPointers(call.sparse, row_starts, column_of, values));              \
    CUREADY_THEN(                                                                                  \
        cusparseDenseToSparse_convert(handle, call.dense[0], call.sparse, method, call.buffer));   \
    return cuready_release(&call, status);                                                         \
  }

//: since=12.0 cusparseSdense2csr
CUREADY_DENSE2CSR(cusparseSdense2csr, float, CUDA_R_32F)
//: since=12.0 cusparseDdense2csr
CUREADY_DENSE2CSR(cusparseDdense2csr, double, CUDA_R_64F)
//: since=12.0 cusparseCdense2csr
CUREADY_DENSE2CSR(cusparseCdense2csr, cuComplex, CUDA_C_32F)
//: since=12.0 cusparseZdense2csr
CUREADY_DENSE2CSR(cusparseZdense2csr, cuDoubleComplex, CUDA_C_64F)
//: CUREADY_CSR2DENSE

#define CUREADY_CSR2DENSE(name, Value, type)                                                       \
  static __inline cusparseStatus_t name(cusparseHandle_t handle, int rows, int columns,            \
                                        cusparseMatDescr_t layout, const Value* values,            \
                                        const int* row_starts, const int* column_of, Value* dense, \
                                        int stride) {                                              \
    const cusparseSparseToDenseAlg_t method = CUSPARSE_SPARSETODENSE_ALG_DEFAULT;                  \
    CureadySparseCall call = cuready_sparse_call();                                                \
    cusparseStatus_t status = cuready_describe_csr(&call, type, rows, columns, 0, layout, values,  \
                                                   row_starts, column_of);                         \
    CUREADY_THEN(cusparseCreateDnMat(&call.dense[0], rows, columns, stride, dense, type,           \
                                     CUSPARSE_ORDER_COL));                                         \
    CUREADY_THEN(cusparseSparseToDense_bufferSize(handle, call.sparse, call.dense[0], method,      \
                                                  &call.bytes));                                   \
    CUREADY_THEN(cuready_allocate(&call));                                                         \
    CUREADY_THEN(cusparseSparseToDense(handle, call.sparse, call.dense[0], method, call.buffer));  \
    return cuready_release(&call, status);                                                         \
  }

//: since=12.0 cusparseScsr2dense
CUREADY_CSR2DENSE(cusparseScsr2dense, float, CUDA_R_32F)
//: since=12.0 cusparseDcsr2dense
CUREADY_CSR2DENSE(cusparseDcsr2dense, double, CUDA_R_64F)
//: since=12.0 cusparseCcsr2dense
CUREADY_CSR2DENSE(cusparseCcsr2dense, cuComplex, CUDA_C_32F)
//: since=12.0 cusparseZcsr2dense
CUREADY_CSR2DENSE(cusparseZcsr2dense, cuDoubleComplex, CUDA_C_64F)
//+ cusparse_solvers.h
//:
#endif /* CUDART_VERSION >= 12000 */
#if CUDART_VERSION >= 11000
//+ cusparse_vectors.h
//:
#endif /* CUDART_VERSION >= 11000 */

#endif /* CUREADY_CUSPARSE_H */
