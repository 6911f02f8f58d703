//: since=12.0 cusparseSolveAnalysisInfo_t cusparseCreateSolveAnalysisInfo
//: cusparseDestroySolveAnalysisInfo

/* Holds nothing: each solution analyses its matrix anew. */
typedef void* cusparseSolveAnalysisInfo_t;

static __inline cusparseStatus_t cusparseCreateSolveAnalysisInfo(
    cusparseSolveAnalysisInfo_t* info) {
  *info = info;
  return CUSPARSE_STATUS_SUCCESS;
}

static __inline cusparseStatus_t cusparseDestroySolveAnalysisInfo(
    cusparseSolveAnalysisInfo_t info) {
  (void)info;
  return CUSPARSE_STATUS_SUCCESS;
}
//: CUREADY_CSRSV

static __inline cusparseStatus_t cuready_csrsv(cudaDataType type, cusparseHandle_t handle,
                                               cusparseOperation_t operation, int rows,
                                               const void* scale, cusparseMatDescr_t layout,
                                               const void* values, const int* row_starts,
                                               const int* column_of, const void* side,
                                               void* solution) {
  cusparseFillMode_t triangle = cusparseGetMatFillMode(layout);
  cusparseDiagType_t diagonal = cusparseGetMatDiagType(layout);
  cusparseSpSVDescr_t plan = NULL;
  int entries = 0;
  CureadySparseCall call = cuready_sparse_call();
  cusparseStatus_t status = cuready_count_entries(row_starts, rows, layout, &entries);
#define CUREADY_OPERANDS                                                         \
  handle, operation, scale, call.sparse, call.vectors[0], call.vectors[1], type, \
      CUSPARSE_SPSV_ALG_DEFAULT, plan
  CUREADY_THEN(cusparseCreateCsr(&call.sparse, rows, rows, entries, (void*)row_starts,
                                 (void*)column_of, (void*)values, CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_32I, cusparseGetMatIndexBase(layout), type));
  CUREADY_THEN(
      cusparseSpMatSetAttribute(call.sparse, CUSPARSE_SPMAT_FILL_MODE, &triangle, sizeof triangle));
  CUREADY_THEN(
      cusparseSpMatSetAttribute(call.sparse, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
  CUREADY_THEN(cusparseCreateDnVec(&call.vectors[0], rows, (void*)side, type));
  CUREADY_THEN(cusparseCreateDnVec(&call.vectors[1], rows, solution, type));
  CUREADY_THEN(cusparseSpSV_createDescr(&plan));
  CUREADY_THEN(cusparseSpSV_bufferSize(CUREADY_OPERANDS, &call.bytes));
  CUREADY_THEN(cuready_allocate(&call));
  CUREADY_THEN(cusparseSpSV_analysis(CUREADY_OPERANDS, call.buffer));
  CUREADY_THEN(cusparseSpSV_solve(CUREADY_OPERANDS));
#undef CUREADY_OPERANDS
  status = cuready_release(&call, status);
  if (plan) {
    cusparseSpSV_destroyDescr(plan);
  }
  return status;
}

#define CUREADY_CSRSV(analyse, solve, Value, type)                                                 \
  static __inline cusparseStatus_t analyse(                                                        \
      cusparseHandle_t handle, cusparseOperation_t operation, int rows, int entries,               \
      cusparseMatDescr_t layout, const Value* values, const int* row_starts, const int* column_of, \
      cusparseSolveAnalysisInfo_t info) {                                                          \
    (void)handle, (void)operation, (void)rows, (void)entries, (void)layout, (void)values;          \
    (void)row_starts, (void)column_of, (void)info;                                                 \
    return CUSPARSE_STATUS_SUCCESS;                                                                \
  }                                                                                                \
  static __inline cusparseStatus_t solve(                                                          \
      cusparseHandle_t handle, cusparseOperation_t operation, int rows, const Value* scale,        \
      cusparseMatDescr_t layout, const Value* values, const int* row_starts, const int* column_of, \
      cusparseSolveAnalysisInfo_t info, const Value* side, Value* solution) {                      \
    (void)info;                                                                                    \
    return cuready_csrsv(type, handle, operation, rows, scale, layout, values, row_starts,         \
                         column_of, side, solution);                                               \
  }

//: since=12.0 cusparseScsrsv_analysis cusparseScsrsv_solve
CUREADY_CSRSV(cusparseScsrsv_analysis, cusparseScsrsv_solve, float, CUDA_R_32F)
//: since=12.0 cusparseDcsrsv_analysis cusparseDcsrsv_solve
CUREADY_CSRSV(cusparseDcsrsv_analysis, cusparseDcsrsv_solve, double, CUDA_R_64F)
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
