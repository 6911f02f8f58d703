/* Added by cuready port. The algorithm getters that cuDNN 8 removed, for C and C++. */
#ifndef CUREADY_CUDNN_H
#define CUREADY_CUDNN_H

#include <cudnn.h>

#if CUDNN_MAJOR >= 8

/* Takes the algorithm that cuDNN ranks first among those whose workspace is within the limit. */
#define CUREADY_GETTER(Pass, Abbreviation, CAPITALS, First, Second, Result)                       \
  static __inline cudnnStatus_t cudnnGetConvolution##Pass##Algorithm(                             \
      cudnnHandle_t handle, First first, Second second, cudnnConvolutionDescriptor_t convolution, \
      Result result, cudnnConvolution##Abbreviation##Preference_t preference, size_t limit,       \
      cudnnConvolution##Abbreviation##Algo_t* algorithm) {                                        \
    enum { most = 2 * CUDNN_CONVOLUTION_##CAPITALS##_ALGO_COUNT };                                \
    cudnnConvolution##Abbreviation##AlgoPerf_t ranked[most];                                      \
    int found = 0;                                                                                \
    int rank = 0;                                                                                 \
    const cudnnStatus_t status = cudnnGetConvolution##Pass##Algorithm_v7(                         \
        handle, first, second, convolution, result, most, &found, ranked);                        \
    if (preference != CUDNN_CONVOLUTION_##CAPITALS##_SPECIFY_WORKSPACE_LIMIT) {                   \
      limit = preference == CUDNN_CONVOLUTION_##CAPITALS##_NO_WORKSPACE ? 0 : (size_t)-1;         \
    }                                                                                             \
    for (; status == CUDNN_STATUS_SUCCESS && rank < found; ++rank) {                              \
      size_t bytes = 0;                                                                           \
      if (ranked[rank].status == CUDNN_STATUS_SUCCESS &&                                          \
          cudnnGetConvolution##Pass##WorkspaceSize(handle, first, second, convolution, result,    \
                                                   ranked[rank].algo,                             \
                                                   &bytes) == CUDNN_STATUS_SUCCESS &&             \
          bytes <= limit) {                                                                       \
        *algorithm = ranked[rank].algo;                                                           \
        return CUDNN_STATUS_SUCCESS;                                                              \
      }                                                                                           \
    }                                                                                             \
    return status == CUDNN_STATUS_SUCCESS ? CUDNN_STATUS_NOT_SUPPORTED : status;                  \
  }

//: cudnnGetConvolutionForwardAlgorithm cudnnConvolutionFwdPreference_t
//: CUDNN_CONVOLUTION_FWD_NO_WORKSPACE CUDNN_CONVOLUTION_FWD_PREFER_FASTEST
//: CUDNN_CONVOLUTION_FWD_SPECIFY_WORKSPACE_LIMIT
typedef enum {
  CUDNN_CONVOLUTION_FWD_NO_WORKSPACE,
  CUDNN_CONVOLUTION_FWD_PREFER_FASTEST,
  CUDNN_CONVOLUTION_FWD_SPECIFY_WORKSPACE_LIMIT
} cudnnConvolutionFwdPreference_t;

CUREADY_GETTER(Forward, Fwd, FWD, cudnnTensorDescriptor_t, cudnnFilterDescriptor_t,
               cudnnTensorDescriptor_t)

//: cudnnGetConvolutionBackwardDataAlgorithm cudnnConvolutionBwdDataPreference_t
//: CUDNN_CONVOLUTION_BWD_DATA_NO_WORKSPACE CUDNN_CONVOLUTION_BWD_DATA_PREFER_FASTEST
//: CUDNN_CONVOLUTION_BWD_DATA_SPECIFY_WORKSPACE_LIMIT
typedef enum {
  CUDNN_CONVOLUTION_BWD_DATA_NO_WORKSPACE,
  CUDNN_CONVOLUTION_BWD_DATA_PREFER_FASTEST,
  CUDNN_CONVOLUTION_BWD_DATA_SPECIFY_WORKSPACE_LIMIT
} cudnnConvolutionBwdDataPreference_t;

CUREADY_GETTER(BackwardData, BwdData, BWD_DATA, cudnnFilterDescriptor_t, cudnnTensorDescriptor_t,
               cudnnTensorDescriptor_t)

//: cudnnGetConvolutionBackwardFilterAlgorithm cudnnConvolutionBwdFilterPreference_t
//: CUDNN_CONVOLUTION_BWD_FILTER_NO_WORKSPACE CUDNN_CONVOLUTION_BWD_FILTER_PREFER_FASTEST
//: CUDNN_CONVOLUTION_BWD_FILTER_SPECIFY_WORKSPACE_LIMIT
typedef enum {
  CUDNN_CONVOLUTION_BWD_FILTER_NO_WORKSPACE,
  CUDNN_CONVOLUTION_BWD_FILTER_PREFER_FASTEST,
  CUDNN_CONVOLUTION_BWD_FILTER_SPECIFY_WORKSPACE_LIMIT
} cudnnConvolutionBwdFilterPreference_t;

CUREADY_GETTER(BackwardFilter, BwdFilter, BWD_FILTER, cudnnTensorDescriptor_t,
               cudnnTensorDescriptor_t, cudnnFilterDescriptor_t)

//:
#endif /* CUDNN_MAJOR >= 8 */
#endif /* CUREADY_CUDNN_H */
