//: CureadySolves

/* One analysis of a triangle, which serves for as long as the same arrays are solved with. */
typedef struct CureadySolve {
  const void* arrays[3];
  int settings[5];
  CureadySparseCall call;
  cusparseSpSVDescr_t plan;
  struct CureadySolve* next;
} CureadySolve;

typedef struct {
  CureadySolve* first;
} CureadySolves;

static __inline cusparseStatus_t cuready_forget_solves(CureadySolves* solves) {
  while (solves->first) {
    CureadySolve* const solve = solves->first;
    solves->first = solve->next;
    cuready_release(&solve->call, CUSPARSE_STATUS_SUCCESS);
    if (solve->plan) {
      cusparseSpSV_destroyDescr(solve->plan);
    }
    free(solve);
  }
  return CUSPARSE_STATUS_SUCCESS;
}
//: since=12.0 cusparseSolveAnalysisInfo_t cusparseCreateSolveAnalysisInfo
//: cusparseDestroySolveAnalysisInfo

typedef CureadySolves* cusparseSolveAnalysisInfo_t;

static __inline cusparseStatus_t cusparseCreateSolveAnalysisInfo(
    cusparseSolveAnalysisInfo_t* info) {
  *info = (cusparseSolveAnalysisInfo_t)calloc(1, sizeof **info);
  return *info ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ALLOC_FAILED;
}

static __inline cusparseStatus_t cusparseDestroySolveAnalysisInfo(
    cusparseSolveAnalysisInfo_t info) {
  if (info) {
    cuready_forget_solves(info);
  }
  free(info);
  return CUSPARSE_STATUS_SUCCESS;
}
//: cuready_csrsv

#define CUREADY_SOLVE(solve)                                                                    \
  handle, operation, scale, solve->call.sparse, solve->call.vectors[0], solve->call.vectors[1], \
      type, CUSPARSE_SPSV_ALG_DEFAULT, solve->plan

static __inline cusparseStatus_t cuready_analyse(CureadySolve* solve, cudaDataType type,
                                                 cusparseHandle_t handle,
                                                 cusparseOperation_t operation, int rows,
                                                 const void* scale, cusparseMatDescr_t layout,
                                                 const void* side, void* solution) {
  cusparseFillMode_t triangle = cusparseGetMatFillMode(layout);
  cusparseDiagType_t diagonal = cusparseGetMatDiagType(layout);
  CureadySparseCall* const call = &solve->call;
  int entries = 0;
  cusparseStatus_t status =
      cuready_count_entries((const int*)solve->arrays[1], rows, layout, &entries);
  CUREADY_THEN(cusparseCreateCsr(&call->sparse, rows, rows, entries, (void*)solve->arrays[1],
                                 (void*)solve->arrays[2], (void*)solve->arrays[0],
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                 cusparseGetMatIndexBase(layout), type));
  CUREADY_THEN(cusparseSpMatSetAttribute(call->sparse, CUSPARSE_SPMAT_FILL_MODE, &triangle,
                                         sizeof triangle));
  CUREADY_THEN(cusparseSpMatSetAttribute(call->sparse, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
                                         sizeof diagonal));
  CUREADY_THEN(cusparseCreateDnVec(&call->vectors[0], rows, (void*)side, type));
  CUREADY_THEN(cusparseCreateDnVec(&call->vectors[1], rows, solution, type));
  CUREADY_THEN(cusparseSpSV_createDescr(&solve->plan));
  CUREADY_THEN(cusparseSpSV_bufferSize(CUREADY_SOLVE(solve), &call->bytes));
  CUREADY_THEN(cuready_allocate(call));
  CUREADY_THEN(cusparseSpSV_analysis(CUREADY_SOLVE(solve), call->buffer));
  return status;
}

/* The old calls read the values at each solution, so a kept analysis is given them anew. A cuSPARSE
 * that cannot take them analyses the matrix again. */
static __inline cusparseStatus_t cuready_csrsv(CureadySolves* solves, cudaDataType type,
                                               cusparseHandle_t handle,
                                               cusparseOperation_t operation, int rows,
                                               const void* scale, cusparseMatDescr_t layout,
                                               const void* values, const int* row_starts,
                                               const int* column_of, const void* side,
                                               void* solution) {
  const void* const arrays[3] = {values, row_starts, column_of};
  const int settings[5] = {(int)type, (int)operation, rows, (int)cusparseGetMatFillMode(layout),
                           (int)cusparseGetMatDiagType(layout)};
  cusparseStatus_t status = CUSPARSE_STATUS_NOT_SUPPORTED;
  CureadySolve* solve = solves->first;
  int kept = 0;
  for (; solve && (memcmp(solve->arrays, arrays, sizeof arrays) != 0 ||
                   memcmp(solve->settings, settings, sizeof settings) != 0);
       solve = solve->next) {
    ++kept;
  }
#if CUDART_VERSION >= 12020
  if (solve) {
    status =
        cusparseSpSV_updateMatrix(handle, solve->plan, (void*)values, CUSPARSE_SPSV_UPDATE_GENERAL);
    CUREADY_THEN(cusparseDnVecSetValues(solve->call.vectors[0], (void*)side));
    CUREADY_THEN(cusparseDnVecSetValues(solve->call.vectors[1], solution));
  }
#endif
  if (status != CUSPARSE_STATUS_SUCCESS) {
    if (solve || kept >= 4) {
      cuready_forget_solves(solves);
    }
    solve = (CureadySolve*)calloc(1, sizeof *solve);
    if (!solve) {
      return CUSPARSE_STATUS_ALLOC_FAILED;
    }
    memcpy(solve->arrays, arrays, sizeof arrays);
    memcpy(solve->settings, settings, sizeof settings);
    solve->next = solves->first;
    solves->first = solve;
    status = cuready_analyse(solve, type, handle, operation, rows, scale, layout, side, solution);
  }
  CUREADY_THEN(cusparseSpSV_solve(CUREADY_SOLVE(solve)));
  if (status != CUSPARSE_STATUS_SUCCESS) {
    cuready_forget_solves(solves);
  }
  return status;
}
//: CUREADY_CSRSV

#define CUREADY_CSRSV(analyse, solve, Value, type)                                                 \
  static __inline cusparseStatus_t analyse(                                                        \
      cusparseHandle_t handle, cusparseOperation_t operation, int rows, int entries,               \
      cusparseMatDescr_t layout, const Value* values, const int* row_starts, const int* column_of, \
      cusparseSolveAnalysisInfo_t info) {                                                          \
    (void)handle, (void)operation, (void)rows, (void)entries, (void)layout, (void)values;          \
    (void)row_starts, (void)column_of;                                                             \
    return cuready_forget_solves(info);                                                            \
  }                                                                                                \
  static __inline cusparseStatus_t solve(                                                          \
      cusparseHandle_t handle, cusparseOperation_t operation, int rows, const Value* scale,        \
      cusparseMatDescr_t layout, const Value* values, const int* row_starts, const int* column_of, \
      cusparseSolveAnalysisInfo_t info, const Value* side, Value* solution) {                      \
    return cuready_csrsv(info, type, handle, operation, rows, scale, layout, values, row_starts,   \
                         column_of, side, solution);                                               \
  }

//: since=12.0 cusparseScsrsv_analysis cusparseScsrsv_solve
CUREADY_CSRSV(cusparseScsrsv_analysis, cusparseScsrsv_solve, float, CUDA_R_32F)
//: since=12.0 cusparseDcsrsv_analysis cusparseDcsrsv_solve
CUREADY_CSRSV(cusparseDcsrsv_analysis, cusparseDcsrsv_solve, double, CUDA_R_64F)
//: since=12.0 csrsv2Info_t cusparseCreateCsrsv2Info cusparseDestroyCsrsv2Info

/* The matrix of the latest call. */
typedef struct {
  CureadySolves solves;
  int rows;
  int base;
  int has_unit_diagonal;
  size_t value_bytes;
  const void* values; /* Null after an analysis, which finds only pivots that are absent. */
  const int* row_starts;
  const int* column_of;
}* csrsv2Info_t;

static __inline cusparseStatus_t cusparseCreateCsrsv2Info(csrsv2Info_t* info) {
  *info = (csrsv2Info_t)calloc(1, sizeof **info);
  return *info ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ALLOC_FAILED;
}

static __inline cusparseStatus_t cusparseDestroyCsrsv2Info(csrsv2Info_t info) {
  if (info) {
    cuready_forget_solves(&info->solves);
  }
  free(info);
  return CUSPARSE_STATUS_SUCCESS;
}
//: since=12.0 cusparseXcsrsv2_zeroPivot

static __inline cusparseStatus_t cusparseXcsrsv2_zeroPivot(cusparseHandle_t handle,
                                                           csrsv2Info_t info, int* position) {
  const int rows = info->has_unit_diagonal ? 0 : info->rows;
  int* starts = (int*)cuready_host_copy(info->row_starts, (info->rows + 1) * sizeof(int));
  const size_t entries = starts ? starts[rows] - info->base : 0;
  int* column_of = (int*)cuready_host_copy(info->column_of, entries * sizeof(int));
  void* values = info->values ? cuready_host_copy(info->values, entries * info->value_bytes) : NULL;
  const int copied = starts && column_of && (values || !info->values);
  int row, entry, first = -1;
  (void)handle;
  for (row = 0; copied && first < 0 && row < rows; ++row) {
    first = row + info->base;
    for (entry = starts[row] - info->base; entry < starts[row + 1] - info->base; ++entry) {
      const int is_zero =
          values && (info->value_bytes == sizeof(float) ? ((float*)values)[entry] == 0
                                                        : ((double*)values)[entry] == 0);
      first = column_of[entry] == row + info->base && !is_zero ? -1 : first;
    }
  }
  free(starts);
  free(column_of);
  free(values);
  if (!copied || cudaMemcpy(position, &first, sizeof first, cudaMemcpyDefault) != cudaSuccess) {
    return CUSPARSE_STATUS_EXECUTION_FAILED;
  }
  return first < 0 ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT;
}
//: CUREADY_CSRSV2

#define CUREADY_TRIANGLE(Value)                                                                \
  cusparseMatDescr_t layout, const Value *values, const int *row_starts, const int *column_of, \
      csrsv2Info_t info
#define CUREADY_CSRSV2(name, Value, type)                                                     \
  static __inline cusparseStatus_t name##_analysis(                                           \
      cusparseHandle_t handle, cusparseOperation_t operation, int rows, int entries,          \
      CUREADY_TRIANGLE(Value), cusparseSolvePolicy_t policy, void* buffer) {                  \
    (void)handle, (void)operation, (void)entries, (void)values, (void)policy, (void)buffer;   \
    info->rows = rows;                                                                        \
    info->base = cusparseGetMatIndexBase(layout) == CUSPARSE_INDEX_BASE_ONE;                  \
    info->has_unit_diagonal = cusparseGetMatDiagType(layout) == CUSPARSE_DIAG_TYPE_UNIT;      \
    info->value_bytes = sizeof(Value);                                                        \
    info->values = NULL;                                                                      \
    info->row_starts = row_starts;                                                            \
    info->column_of = column_of;                                                              \
    return cuready_forget_solves(&info->solves);                                              \
  }                                                                                           \
  static __inline cusparseStatus_t name##_bufferSize(                                         \
      cusparseHandle_t handle, cusparseOperation_t operation, int rows, int entries,          \
      CUREADY_TRIANGLE(Value), int* bytes) {                                                  \
    *bytes = 1;                                                                               \
    return name##_analysis(handle, operation, rows, entries, layout, values, row_starts,      \
                           column_of, info, CUSPARSE_SOLVE_POLICY_NO_LEVEL, NULL);            \
  }                                                                                           \
  static __inline cusparseStatus_t name##_solve(                                              \
      cusparseHandle_t handle, cusparseOperation_t operation, int rows, int entries,          \
      const Value* scale, CUREADY_TRIANGLE(Value), const Value* side, Value* solution,        \
      cusparseSolvePolicy_t policy, void* buffer) {                                           \
    (void)entries, (void)policy, (void)buffer;                                                \
    info->values = values;                                                                    \
    return cuready_csrsv(&info->solves, type, handle, operation, rows, scale, layout, values, \
                         row_starts, column_of, side, solution);                              \
  }

//: since=12.0 cusparseScsrsv2_bufferSize cusparseScsrsv2_analysis cusparseScsrsv2_solve
CUREADY_CSRSV2(cusparseScsrsv2, float, CUDA_R_32F)
//: since=12.0 cusparseDcsrsv2_bufferSize cusparseDcsrsv2_analysis cusparseDcsrsv2_solve
CUREADY_CSRSV2(cusparseDcsrsv2, double, CUDA_R_64F)
//: CUREADY_CSRILU0

#define CUREADY_CSRILU0(name, Value)                                                              \
  static __inline cusparseStatus_t name(cusparseHandle_t handle, cusparseOperation_t operation,   \
                                        int rows, cusparseMatDescr_t layout, Value* values,       \
                                        const int* row_starts, const int* column_of,              \
                                        cusparseSolveAnalysisInfo_t info) {                       \
    const cusparseSolvePolicy_t policy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;                         \
    csrilu02Info_t plan = NULL;                                                                   \
    int entries = 0;                                                                              \
    int bytes = 0;                                                                                \
    CureadySparseCall call = cuready_sparse_call();                                               \
    cusparseStatus_t status = operation == CUSPARSE_OPERATION_NON_TRANSPOSE                       \
                                  ? cuready_count_entries(row_starts, rows, layout, &entries)     \
                                  : CUSPARSE_STATUS_NOT_SUPPORTED;                                \
    (void)info;                                                                                   \
    CUREADY_THEN(cusparseCreateCsrilu02Info(&plan));                                              \
    CUREADY_THEN(name##2_bufferSize(handle, rows, entries, layout, values, row_starts, column_of, \
                                    plan, &bytes));                                               \
    call.bytes = bytes;                                                                           \
    CUREADY_THEN(cuready_allocate(&call));                                                        \
    CUREADY_THEN(name##2_analysis(handle, rows, entries, layout, values, row_starts, column_of,   \
                                  plan, policy, call.buffer));                                    \
    CUREADY_THEN(name##2(handle, rows, entries, layout, values, row_starts, column_of, plan,      \
                         policy, call.buffer));                                                   \
    status = cuready_release(&call, status);                                                      \
    cusparseDestroyCsrilu02Info(plan);                                                            \
    return status;                                                                                \
  }

//: since=12.0 cusparseScsrilu0
CUREADY_CSRILU0(cusparseScsrilu0, float)
//: since=12.0 cusparseDcsrilu0
CUREADY_CSRILU0(cusparseDcsrilu0, double)
