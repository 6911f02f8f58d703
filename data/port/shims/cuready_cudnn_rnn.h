/* Added by cuready port. The recurrent calls that cuDNN 9 removed, on top of their successors,
 * for C and C++. */
#ifndef CUREADY_CUDNN_RNN_H
#define CUREADY_CUDNN_RNN_H

#include <cudnn.h>
#include <stdlib.h>

#if CUDNN_MAJOR >= 9

/* Makes the call unless an earlier one failed. */
#define CUREADY_RNN_THEN(call) status = status == CUDNN_STATUS_SUCCESS ? (call) : status

//: cudnnSetRNNDescriptor_v6
/* The size and type of the input are filled in by the first call that describes one. */
static __inline cudnnStatus_t cudnnSetRNNDescriptor_v6(
    cudnnHandle_t handle, cudnnRNNDescriptor_t network, int hidden, int layers,
    cudnnDropoutDescriptor_t dropout, cudnnRNNInputMode_t entry, cudnnDirectionMode_t direction,
    cudnnRNNMode_t cell, cudnnRNNAlgo_t algorithm, cudnnDataType_t precision) {
  (void)handle;
  return cudnnSetRNNDescriptor_v8(
      network, algorithm == CUDNN_RNN_ALGO_PERSIST_DYNAMIC ? CUDNN_RNN_ALGO_STANDARD : algorithm,
      cell, CUDNN_RNN_DOUBLE_BIAS, direction, entry, precision, precision,
      precision == CUDNN_DATA_FLOAT ? CUDNN_FMA_MATH : CUDNN_DEFAULT_MATH, hidden, hidden, hidden,
      layers, dropout, CUDNN_RNN_PADDED_IO_DISABLED);
}

//: cudnnSetRNNDescriptor_v5
#define cudnnSetRNNDescriptor_v5(network, hidden, layers, dropout, entry, direction, cell, type) \
  cudnnSetRNNDescriptor_v6(NULL, network, hidden, layers, dropout, entry, direction, cell,       \
                           CUDNN_RNN_ALGO_STANDARD, type)

//: cudnnSetRNNDescriptor
/* It took eight arguments before cuDNN 7, and then ten. */
#define CUREADY_ELEVENTH(a, b, c, d, e, f, g, h, i, j, eleventh, ...) eleventh
#define cudnnSetRNNDescriptor(...)                                                        \
  CUREADY_ELEVENTH(__VA_ARGS__, cudnnSetRNNDescriptor_v6, 0, cudnnSetRNNDescriptor_v5, 0) \
  (__VA_ARGS__)

//: cudnnPersistentRNNPlan_t cudnnCreatePersistentRNNPlan cudnnSetPersistentRNNPlan
//: cudnnDestroyPersistentRNNPlan
/* The standard algorithm stands in for the one that took a plan. */
typedef void* cudnnPersistentRNNPlan_t;

static __inline cudnnStatus_t cuready_ignore_plan(cudnnPersistentRNNPlan_t plan) {
  (void)plan;
  return CUDNN_STATUS_SUCCESS;
}
#define cudnnCreatePersistentRNNPlan(network, batch, type, plan) cuready_ignore_plan(*(plan) = NULL)
#define cudnnSetPersistentRNNPlan(network, plan) cuready_ignore_plan(plan)
#define cudnnDestroyPersistentRNNPlan cuready_ignore_plan

//: cuready_amend_rnn
/* Changes what is not null: the input, which is one step's tensor, and the kind of arithmetic. */
static __inline cudnnStatus_t cuready_amend_rnn(cudnnRNNDescriptor_t network,
                                                cudnnTensorDescriptor_t step,
                                                const cudnnMathType_t* new_math) {
  cudnnRNNAlgo_t algorithm;
  cudnnRNNMode_t cell;
  cudnnRNNBiasMode_t bias;
  cudnnDirectionMode_t direction;
  cudnnRNNInputMode_t entry;
  cudnnDataType_t type, precision;
  cudnnMathType_t math;
  cudnnDropoutDescriptor_t dropout;
  int32_t hidden, projected, layers;
  int rank, sizes[CUDNN_DIM_MAX], strides[CUDNN_DIM_MAX];
  uint32_t flags;
  cudnnStatus_t status = cudnnGetRNNDescriptor_v8(network, &algorithm, &cell, &bias, &direction,
                                                  &entry, &type, &precision, &math, &sizes[1],
                                                  &hidden, &projected, &layers, &dropout, &flags);
  if (step) {
    CUREADY_RNN_THEN(cudnnGetTensorNdDescriptor(step, CUDNN_DIM_MAX, &type, &rank, sizes, strides));
  }
  CUREADY_RNN_THEN(cudnnSetRNNDescriptor_v8(network, algorithm, cell, bias, direction, entry, type,
                                            precision, new_math ? *new_math : math, sizes[1],
                                            hidden, projected, layers, dropout, flags));
  return status;
}

//: cudnnSetRNNMatrixMathType
static __inline cudnnStatus_t cudnnSetRNNMatrixMathType(cudnnRNNDescriptor_t network,
                                                        cudnnMathType_t math) {
  return cuready_amend_rnn(network, NULL, &math);
}

//: cudnnGetRNNParamsSize
static __inline cudnnStatus_t cudnnGetRNNParamsSize(cudnnHandle_t handle,
                                                    cudnnRNNDescriptor_t network,
                                                    cudnnTensorDescriptor_t step, size_t* bytes,
                                                    cudnnDataType_t type) {
  cudnnStatus_t status = cuready_amend_rnn(network, step, NULL);
  (void)type;
  CUREADY_RNN_THEN(cudnnGetRNNWeightSpaceSize(handle, network, bytes));
  return status;
}

//: cudnnGetRNNLinLayerMatrixParams cudnnGetRNNLinLayerBiasParams
/* `part` is 0 for a gate's matrix and 1 for its bias. */
static __inline cudnnStatus_t cuready_find_weights(int part, cudnnHandle_t handle,
                                                   cudnnRNNDescriptor_t network, int layer,
                                                   cudnnTensorDescriptor_t step,
                                                   cudnnFilterDescriptor_t all, const void* weights,
                                                   int gate, cudnnFilterDescriptor_t shape,
                                                   void** place) {
  cudnnTensorDescriptor_t parts[2] = {NULL, NULL};
  void* places[2] = {NULL, NULL};
  cudnnDataType_t type = CUDNN_DATA_FLOAT;
  int rank = 0, sizes[CUDNN_DIM_MAX], strides[CUDNN_DIM_MAX];
  size_t bytes = 0;
  cudnnStatus_t status = cudnnGetRNNParamsSize(handle, network, step, &bytes, type);
  (void)all;
  CUREADY_RNN_THEN(cudnnCreateTensorDescriptor(&parts[0]));
  CUREADY_RNN_THEN(cudnnCreateTensorDescriptor(&parts[1]));
  CUREADY_RNN_THEN(cudnnGetRNNWeightParams(handle, network, layer, bytes, weights, gate, parts[0],
                                           &places[0], parts[1], &places[1]));
  if (places[part]) {
    CUREADY_RNN_THEN(
        cudnnGetTensorNdDescriptor(parts[part], CUDNN_DIM_MAX, &type, &rank, sizes, strides));
    CUREADY_RNN_THEN(cudnnSetFilterNdDescriptor(shape, type, CUDNN_TENSOR_NCHW, rank, sizes));
  }
  *place = places[part];
  cudnnDestroyTensorDescriptor(parts[0]);
  cudnnDestroyTensorDescriptor(parts[1]);
  return status;
}
#define cudnnGetRNNLinLayerMatrixParams(...) cuready_find_weights(0, __VA_ARGS__)
#define cudnnGetRNNLinLayerBiasParams(...) cuready_find_weights(1, __VA_ARGS__)

//: CureadyRnnCall
/* What one call creates, and cuready_end_rnn() destroys. */
typedef struct {
  cudnnRNNDataDescriptor_t input;
  cudnnRNNDataDescriptor_t output;
  size_t weight_bytes;
} CureadyRnnCall;

/* Each step has a tensor of its own, whose batch holds the sequences that have not yet ended. */
static __inline cudnnStatus_t cuready_describe_steps(cudnnRNNDataDescriptor_t* sequences, int count,
                                                     const cudnnTensorDescriptor_t* steps) {
  cudnnDataType_t type;
  int rank, step, sequence, first[CUDNN_DIM_MAX], sizes[CUDNN_DIM_MAX], strides[CUDNN_DIM_MAX];
  cudnnStatus_t status =
      cudnnGetTensorNdDescriptor(steps[0], CUDNN_DIM_MAX, &type, &rank, first, strides);
  int* lengths = status == CUDNN_STATUS_SUCCESS ? (int*)calloc(first[0], sizeof(int)) : NULL;
  CUREADY_RNN_THEN(lengths ? cudnnCreateRNNDataDescriptor(sequences) : CUDNN_STATUS_ALLOC_FAILED);
  for (step = 0; step < count; ++step) {
    CUREADY_RNN_THEN(
        cudnnGetTensorNdDescriptor(steps[step], CUDNN_DIM_MAX, &type, &rank, sizes, strides));
    CUREADY_RNN_THEN(sizes[0] <= first[0] ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_BAD_PARAM);
    for (sequence = 0; status == CUDNN_STATUS_SUCCESS && sequence < sizes[0]; ++sequence) {
      ++lengths[sequence];
    }
  }
  CUREADY_RNN_THEN(cudnnSetRNNDataDescriptor(*sequences, type,
                                             CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED, count,
                                             first[0], first[1], lengths, NULL));
  free(lengths);
  return status;
}

static __inline cudnnStatus_t cuready_begin_rnn(CureadyRnnCall* call, cudnnHandle_t handle,
                                                cudnnRNNDescriptor_t network, int count,
                                                const cudnnTensorDescriptor_t* inputs,
                                                const cudnnTensorDescriptor_t* outputs) {
  cudnnStatus_t status = cuready_amend_rnn(network, inputs[0], NULL);
  call->input = call->output = NULL;
  CUREADY_RNN_THEN(cudnnGetRNNWeightSpaceSize(handle, network, &call->weight_bytes));
  CUREADY_RNN_THEN(cuready_describe_steps(&call->input, count, inputs));
  CUREADY_RNN_THEN(cuready_describe_steps(&call->output, count, outputs));
  return status;
}

static __inline cudnnStatus_t cuready_end_rnn(CureadyRnnCall* call, cudnnStatus_t status) {
  if (call->input) {
    cudnnDestroyRNNDataDescriptor(call->input);
  }
  if (call->output) {
    cudnnDestroyRNNDataDescriptor(call->output);
  }
  return status;
}

//: cudnnGetRNNWorkspaceSize cudnnGetRNNTrainingReserveSize
/* `kind` is 0 for the workspace and 1 for the reserve. Each size serves both kinds of pass. */
static __inline cudnnStatus_t cuready_rnn_space(int kind, cudnnHandle_t handle,
                                                cudnnRNNDescriptor_t network, int count,
                                                const cudnnTensorDescriptor_t* inputs,
                                                size_t* bytes) {
  size_t training[2] = {0, 0}, inference[2] = {0, 0};
  CureadyRnnCall call;
  cudnnStatus_t status = cuready_begin_rnn(&call, handle, network, count, inputs, inputs);
  CUREADY_RNN_THEN(cudnnGetRNNTempSpaceSizes(handle, network, CUDNN_FWD_MODE_TRAINING, call.input,
                                             &training[0], &training[1]));
  CUREADY_RNN_THEN(cudnnGetRNNTempSpaceSizes(handle, network, CUDNN_FWD_MODE_INFERENCE, call.input,
                                             &inference[0], &inference[1]));
  *bytes = training[kind] > inference[kind] ? training[kind] : inference[kind];
  return cuready_end_rnn(&call, status);
}
#define cudnnGetRNNWorkspaceSize(...) cuready_rnn_space(0, __VA_ARGS__)
#define cudnnGetRNNTrainingReserveSize(...) cuready_rnn_space(1, __VA_ARGS__)

//: cudnnRNNForwardTraining cudnnRNNForwardInference
static __inline cudnnStatus_t cuready_rnn_forward(
    cudnnForwardMode_t pass, cudnnHandle_t handle, cudnnRNNDescriptor_t network, int count,
    const cudnnTensorDescriptor_t* inputs, const void* input, cudnnTensorDescriptor_t state_shape,
    const void* state, cudnnTensorDescriptor_t cell_shape, const void* cells,
    cudnnFilterDescriptor_t all, const void* weights, const cudnnTensorDescriptor_t* outputs,
    void* output, cudnnTensorDescriptor_t last_state_shape, void* last_state,
    cudnnTensorDescriptor_t last_cell_shape, void* last_cells, void* work, size_t work_bytes,
    void* reserve, size_t reserve_bytes) {
  CureadyRnnCall call;
  cudnnStatus_t status = cuready_begin_rnn(&call, handle, network, count, inputs, outputs);
  (void)all;
  CUREADY_RNN_THEN(cudnnRNNForward(handle, network, pass, NULL, call.input, input, call.output,
                                   output, state_shape ? state_shape : last_state_shape, state,
                                   last_state, cell_shape ? cell_shape : last_cell_shape, cells,
                                   last_cells, call.weight_bytes, weights, work_bytes, work,
                                   reserve_bytes, reserve));
  return cuready_end_rnn(&call, status);
}
#define cudnnRNNForwardTraining(...) cuready_rnn_forward(CUDNN_FWD_MODE_TRAINING, __VA_ARGS__)
#define cudnnRNNForwardInference(...) \
  cuready_rnn_forward(CUDNN_FWD_MODE_INFERENCE, __VA_ARGS__, NULL, 0)

//: cudnnRNNBackwardData
static __inline cudnnStatus_t cudnnRNNBackwardData(
    cudnnHandle_t handle, cudnnRNNDescriptor_t network, int count,
    const cudnnTensorDescriptor_t* outputs, const void* output,
    const cudnnTensorDescriptor_t* output_slopes, const void* output_slope,
    cudnnTensorDescriptor_t last_state_shape, const void* last_state_slope,
    cudnnTensorDescriptor_t last_cell_shape, const void* last_cell_slope,
    cudnnFilterDescriptor_t all, const void* weights, cudnnTensorDescriptor_t state_shape,
    const void* state, cudnnTensorDescriptor_t cell_shape, const void* cells,
    const cudnnTensorDescriptor_t* inputs, void* input_slope,
    cudnnTensorDescriptor_t state_slope_shape, void* state_slope,
    cudnnTensorDescriptor_t cell_slope_shape, void* cell_slope, void* work, size_t work_bytes,
    const void* reserve, size_t reserve_bytes) {
  CureadyRnnCall call;
  cudnnStatus_t status = cuready_begin_rnn(&call, handle, network, count, inputs, outputs);
  (void)output_slopes, (void)all, (void)state_slope_shape, (void)cell_slope_shape;
  CUREADY_RNN_THEN(cudnnRNNBackwardData_v8(
      handle, network, NULL, call.output, output, output_slope, call.input, input_slope,
      state_shape ? state_shape : last_state_shape, state, last_state_slope, state_slope,
      cell_shape ? cell_shape : last_cell_shape, cells, last_cell_slope, cell_slope,
      call.weight_bytes, weights, work_bytes, work, reserve_bytes, (void*)reserve));
  return cuready_end_rnn(&call, status);
}

//: cudnnRNNBackwardWeights
static __inline cudnnStatus_t cudnnRNNBackwardWeights(
    cudnnHandle_t handle, cudnnRNNDescriptor_t network, int count,
    const cudnnTensorDescriptor_t* inputs, const void* input, cudnnTensorDescriptor_t state_shape,
    const void* state, const cudnnTensorDescriptor_t* outputs, const void* output, const void* work,
    size_t work_bytes, cudnnFilterDescriptor_t all, void* weight_slope, const void* reserve,
    size_t reserve_bytes) {
  CureadyRnnCall call;
  cudnnStatus_t status = cuready_begin_rnn(&call, handle, network, count, inputs, outputs);
  (void)all;
  CUREADY_RNN_THEN(cudnnRNNBackwardWeights_v8(handle, network, CUDNN_WGRAD_MODE_ADD, NULL,
                                              call.input, input, state_shape, state, call.output,
                                              output, call.weight_bytes, weight_slope, work_bytes,
                                              (void*)work, reserve_bytes, (void*)reserve));
  return cuready_end_rnn(&call, status);
}

//:
#endif /* CUDNN_MAJOR >= 9 */
#endif /* CUREADY_CUDNN_RNN_H */
