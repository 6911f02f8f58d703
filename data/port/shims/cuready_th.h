/* Added by cuready port. The helpers of TH, which PyTorch removed, on top of ATen. */
#ifndef CUREADY_TH_H
#define CUREADY_TH_H

#include <ATen/ATen.h>
//: cuready_fail
#include <cstdarg>
#include <cstdio>
//:

//: cuready_fail
inline void cuready_fail(const char* format, ...) {
  char message[1024];
  va_list values;
  va_start(values, format);
  std::vsnprintf(message, sizeof message, format, values);
  va_end(values);
  TORCH_CHECK(false, message);
}

//: THError
#define THError(...) cuready_fail(__VA_ARGS__)

//: THArgCheck
#define THArgCheck(condition, position, ...) ((condition) ? (void)0 : cuready_fail(__VA_ARGS__))

//: THAssertMsg
#define THAssertMsg(condition, ...) ((condition) ? (void)0 : cuready_fail(__VA_ARGS__))

//: cuready_matrix
/* A column-major matrix, which has these rows and columns once `letter` has been applied. */
template <class Value>
at::Tensor cuready_matrix(const Value* values, char letter, int64_t rows, int64_t columns,
                          int64_t stride) {
  const bool plain = letter == 'n' || letter == 'N';
  return at::from_blob(const_cast<Value*>(values), {rows, columns},
                       {plain ? 1 : stride, plain ? stride : 1},
                       at::TensorOptions(c10::CppTypeToScalarType<Value>::value));
}

//: CUREADY_HOST_GEMM
#define CUREADY_HOST_GEMM(name, Value)                                                        \
  inline void name(char on_left, char on_right, int64_t rows, int64_t columns, int64_t inner, \
                   Value scale, const Value* left, int64_t left_stride, const Value* right,   \
                   int64_t right_stride, Value keep, Value* output, int64_t output_stride) {  \
    cuready_matrix(output, 'n', rows, columns, output_stride)                                 \
        .addmm_(cuready_matrix(left, on_left, rows, inner, left_stride),                      \
                cuready_matrix(right, on_right, inner, columns, right_stride), keep, scale);  \
  }

//: THFloatBlas_gemm
CUREADY_HOST_GEMM(THFloatBlas_gemm, float)
//: THDoubleBlas_gemm
CUREADY_HOST_GEMM(THDoubleBlas_gemm, double)
//: CUREADY_HOST_GEMV

#define CUREADY_HOST_GEMV(name, Value)                                                          \
  inline void name(char on_matrix, int64_t rows, int64_t columns, Value scale,                  \
                   const Value* matrix, int64_t stride, const Value* input, int64_t input_step, \
                   Value keep, Value* output, int64_t output_step) {                            \
    const bool plain = on_matrix == 'n' || on_matrix == 'N';                                    \
    const int64_t outputs = plain ? rows : columns, inputs = plain ? columns : rows;            \
    cuready_matrix(output, 't', outputs, 1, output_step)                                        \
        .addmm_(cuready_matrix(matrix, on_matrix, outputs, inputs, stride),                     \
                cuready_matrix(input, 't', inputs, 1, input_step), keep, scale);                \
  }

//: THFloatBlas_gemv
CUREADY_HOST_GEMV(THFloatBlas_gemv, float)
//: THDoubleBlas_gemv
CUREADY_HOST_GEMV(THDoubleBlas_gemv, double)
//:

#endif /* CUREADY_TH_H */
