// oddeven's sorts, the textbook GPU sort, and the copy that no sort can beat.
#include "bench/on_gpu.cuh"
#include "oddeven/oddeven.cuh"
#include "oddeven/transposition.cuh"

namespace bench {
namespace {

cudaError_t enqueue_oddeven(const DeviceProblem& problem) {
  const oddeven::Workspace workspace{problem.workspace, problem.workspace_bytes};
  if (problem.shape.suite == Suite::segments) {
    return oddeven::sort_segments(problem.in, problem.out, problem.keys, problem.offsets,
                                  problem.segments, workspace);
  }
  return oddeven::sort_rows(problem.in, problem.out, problem.segments, problem.shape.size,
                            workspace);
}

std::size_t oddeven_workspace(const DeviceProblem& problem) {
  return problem.shape.suite == Suite::segments
             ? oddeven::sort_segments_workspace_bytes<Key>(problem.keys, problem.segments)
             : oddeven::sort_rows_workspace_bytes<Key>(problem.segments, problem.shape.size);
}

cudaError_t enqueue_textbook(const DeviceProblem& problem) {
  return oddeven::transposition_sort(problem.out, problem.keys);
}

cudaError_t enqueue_copy(const DeviceProblem& problem) {
  return cudaMemcpyAsync(problem.out, problem.in, problem.keys * sizeof(Key),
                         cudaMemcpyDeviceToDevice);
}

}  // namespace

std::vector<Contender> oddeven_contenders(Suite suite) {
  const Contender library = on_gpu("oddeven", {enqueue_oddeven, oddeven_workspace});
  if (suite == Suite::curves) {
    Contender textbook = on_gpu("gpu_odd_even", {enqueue_textbook, nullptr, true});
    textbook.growth = 2;
    return {textbook, library};
  }
  Contender copy = on_gpu("gpu_copy", {enqueue_copy, nullptr});
  copy.sorts = false;
  return {library, copy};
}

}  // namespace bench
