//: cuready_csrgemm

typedef struct {
  int rows;
  int columns;
  int entries;
  cusparseMatDescr_t layout;
  const void* values;
  const int* row_starts;
  const int* column_of;
} CureadyCsr;

/* One product of two sparse matrices, and the memory that it borrows. */
typedef struct {
  cusparseHandle_t handle;
  cudaDataType type;
  size_t value_bytes;
  CureadySparseCall matrices[3];
  void* borrowed[16];
  int borrowed_count;
  cusparseStatus_t status;
} CureadyProduct;

static __inline void* cuready_borrow(CureadyProduct* product, size_t bytes) {
  void* memory = NULL;
  if (cudaMalloc(&memory, bytes + 1) != cudaSuccess ||
      cudaMemset(memory, 0, bytes) != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) {
    product->status = CUSPARSE_STATUS_ALLOC_FAILED;
  }
  return product->borrowed[product->borrowed_count++] = memory;
}

/* The successor transposes nothing, so a transposed factor is converted first. `factor` has the
 * shape that it enters the product with, and no values if only the entries are counted. */
static __inline void cuready_describe_factor(CureadyProduct* product, int side, CureadyCsr factor,
                                             cusparseOperation_t operation) {
  const size_t value_bytes = factor.entries * product->value_bytes;
  const void* values = factor.values ? factor.values : cuready_borrow(product, value_bytes);
  cusparseStatus_t status = CUSPARSE_STATUS_SUCCESS;
  if (operation != CUSPARSE_OPERATION_NON_TRANSPOSE) {
    void* turned = cuready_borrow(product, value_bytes);
    int* starts = (int*)cuready_borrow(product, (factor.rows + 1) * sizeof(int));
    int* column_of = (int*)cuready_borrow(product, factor.entries * sizeof(int));
    const cusparseIndexBase_t base = cusparseGetMatIndexBase(factor.layout);
    size_t bytes = 0;
    CUREADY_THEN(product->status);
    CUREADY_THEN(cusparseCsr2cscEx2_bufferSize(
        product->handle, factor.columns, factor.rows, factor.entries, values, factor.row_starts,
        factor.column_of, turned, starts, column_of, product->type, CUSPARSE_ACTION_NUMERIC, base,
        CUSPARSE_CSR2CSC_ALG1, &bytes));
    CUREADY_THEN(cusparseCsr2cscEx2(product->handle, factor.columns, factor.rows, factor.entries,
                                    values, factor.row_starts, factor.column_of, turned, starts,
                                    column_of, product->type, CUSPARSE_ACTION_NUMERIC, base,
                                    CUSPARSE_CSR2CSC_ALG1, cuready_borrow(product, bytes)));
    values = turned;
    factor.row_starts = starts;
    factor.column_of = column_of;
  }
  CUREADY_THEN(product->status);
  CUREADY_THEN(cuready_describe_csr(&product->matrices[side], product->type, factor.rows,
                                    factor.columns, factor.entries, factor.layout, values,
                                    factor.row_starts, factor.column_of));
  product->status = status;
}

/* Fills in `result`, whose columns and values are thrown away if it has no room for them. */
static __inline cusparseStatus_t cuready_multiply(CureadyProduct* product, CureadyCsr* result) {
  const float singles[2] = {0, 1};
  const double doubles[2] = {0, 1};
  const void* zero = product->type == CUDA_R_32F ? (const void*)&singles[0] : &doubles[0];
  const void* one = product->type == CUDA_R_32F ? (const void*)&singles[1] : &doubles[1];
  const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  CureadySparseCall* matrices = product->matrices;
  cusparseSpGEMMDescr_t plan = NULL;
  size_t bytes[2] = {0, 0};
  int64_t shape[3] = {0, 0, 0};
  cusparseStatus_t status = product->status;
#define CUREADY_OPERANDS                                                            \
  product->handle, plain, plain, one, matrices[0].sparse, matrices[1].sparse, zero, \
      matrices[2].sparse, product->type, CUSPARSE_SPGEMM_DEFAULT, plan
  CUREADY_THEN(cuready_describe_csr(&matrices[2], product->type, result->rows, result->columns, 0,
                                    result->layout, NULL, result->row_starts, NULL));
  CUREADY_THEN(cusparseSpGEMM_createDescr(&plan));
  CUREADY_THEN(cusparseSpGEMM_workEstimation(CUREADY_OPERANDS, &bytes[0], NULL));
  CUREADY_THEN(cusparseSpGEMM_workEstimation(CUREADY_OPERANDS, &bytes[0],
                                             cuready_borrow(product, bytes[0])));
  CUREADY_THEN(cusparseSpGEMM_compute(CUREADY_OPERANDS, &bytes[1], NULL));
  CUREADY_THEN(
      cusparseSpGEMM_compute(CUREADY_OPERANDS, &bytes[1], cuready_borrow(product, bytes[1])));
  CUREADY_THEN(cusparseSpMatGetSize(matrices[2].sparse, &shape[0], &shape[1], &shape[2]));
  result->entries = (int)shape[2];
  if (!result->values) {
    result->values = cuready_borrow(product, result->entries * product->value_bytes);
    result->column_of = (const int*)cuready_borrow(product, result->entries * sizeof(int));
  }
  CUREADY_THEN(product->status);
  CUREADY_THEN(cusparseCsrSetPointers(matrices[2].sparse, (void*)result->row_starts,
                                      (void*)result->column_of, (void*)result->values));
  CUREADY_THEN(cusparseSpGEMM_copy(CUREADY_OPERANDS));
#undef CUREADY_OPERANDS
  if (plan) {
    cusparseSpGEMM_destroyDescr(plan);
  }
  return status;
}

static __inline cusparseStatus_t cuready_csrgemm(cusparseHandle_t handle, cudaDataType type,
                                                 cusparseOperation_t on_left, CureadyCsr left,
                                                 cusparseOperation_t on_right, CureadyCsr right,
                                                 CureadyCsr* result) {
  cusparsePointerMode_t mode = CUSPARSE_POINTER_MODE_HOST;
  CureadyProduct product;
  int part;
  memset(&product, 0, sizeof product);
  product.handle = handle;
  product.type = type;
  product.value_bytes = type == CUDA_R_32F ? sizeof(float) : sizeof(double);
  cusparseGetPointerMode(handle, &mode);
  cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST);
  cuready_describe_factor(&product, 0, left, on_left);
  cuready_describe_factor(&product, 1, right, on_right);
  product.status = cuready_multiply(&product, result);
  cusparseSetPointerMode(handle, mode);
  for (part = 0; part < product.borrowed_count; ++part) {
    cudaFree(product.borrowed[part]);
  }
  for (part = 0; part < 3; ++part) {
    cuready_release(&product.matrices[part], product.status);
  }
  return product.status;
}
//: since=11.0 cusparseXcsrgemmNnz

static __inline cusparseStatus_t cusparseXcsrgemmNnz(
    cusparseHandle_t handle, cusparseOperation_t on_left, cusparseOperation_t on_right, int rows,
    int columns, int inner, cusparseMatDescr_t left_layout, int left_entries,
    const int* left_starts, const int* left_columns, cusparseMatDescr_t right_layout,
    int right_entries, const int* right_starts, const int* right_columns, cusparseMatDescr_t layout,
    int* row_starts, int* entries) {
  const CureadyCsr left = {rows, inner, left_entries, left_layout, NULL, left_starts, left_columns};
  const CureadyCsr right = {inner, columns,      right_entries, right_layout,
                            NULL,  right_starts, right_columns};
  CureadyCsr result = {rows, columns, 0, layout, NULL, row_starts, NULL};
  const cusparseStatus_t status =
      cuready_csrgemm(handle, CUDA_R_32F, on_left, left, on_right, right, &result);
  if (entries &&
      cudaMemcpy(entries, &result.entries, sizeof(int), cudaMemcpyDefault) != cudaSuccess) {
    return CUSPARSE_STATUS_EXECUTION_FAILED;
  }
  return status;
}
//: CUREADY_CSRGEMM

#define CUREADY_CSRGEMM(name, Value, type)                                                         \
  static __inline cusparseStatus_t name(                                                           \
      cusparseHandle_t handle, cusparseOperation_t on_left, cusparseOperation_t on_right,          \
      int rows, int columns, int inner, cusparseMatDescr_t left_layout, int left_entries,          \
      const Value* left_values, const int* left_starts, const int* left_columns,                   \
      cusparseMatDescr_t right_layout, int right_entries, const Value* right_values,               \
      const int* right_starts, const int* right_columns, cusparseMatDescr_t layout, Value* values, \
      const int* row_starts, int* column_of) {                                                     \
    const CureadyCsr left = {rows,        inner,       left_entries, left_layout,                  \
                             left_values, left_starts, left_columns};                              \
    const CureadyCsr right = {inner,        columns,      right_entries, right_layout,             \
                              right_values, right_starts, right_columns};                          \
    CureadyCsr result = {rows, columns, 0, layout, values, row_starts, column_of};                 \
    return cuready_csrgemm(handle, type, on_left, left, on_right, right, &result);                 \
  }

//: since=11.0 cusparseScsrgemm
CUREADY_CSRGEMM(cusparseScsrgemm, float, CUDA_R_32F)
//: since=11.0 cusparseDcsrgemm
CUREADY_CSRGEMM(cusparseDcsrgemm, double, CUDA_R_64F)
