#include <oddeven/oddeven.cuh>

#include "proof/gpu.hpp"
#include "proof/timing.cuh"

namespace proof {
namespace {

using DeviceKeys = payload::DeviceArray<std::int32_t>;

/// `sort` takes the input, the output and a workspace. The input stays unsorted for every run.
template <class Sort>
Sorted run_sort(const Keys& keys, std::size_t workspace_bytes, Sort sort) {
  const DeviceKeys in(keys);
  const DeviceKeys out(keys.size());
  const payload::DeviceArray<char> memory(workspace_bytes);
  const oddeven::Workspace workspace{memory.data(), memory.bytes()};
  out.poison();
  const long long nanoseconds = median_nanoseconds([&] { sort(in.data(), out.data(), workspace); });
  payload::finish_kernel("the sort");
  return {nanoseconds, out.download()};
}

}  // namespace

Sorted sort_array(const Keys& keys) {
  return run_sort(keys, oddeven::sort_workspace_bytes<std::int32_t>(keys.size()),
                  [&](const std::int32_t* in, std::int32_t* out, oddeven::Workspace workspace) {
                    CUDA_CHECK(oddeven::sort(in, out, keys.size(), workspace));
                  });
}

Sorted sort_rows(const Keys& keys, std::size_t length) {
  const std::size_t rows = keys.size() / length;
  return run_sort(keys, oddeven::sort_rows_workspace_bytes<std::int32_t>(rows, length),
                  [&](const std::int32_t* in, std::int32_t* out, oddeven::Workspace workspace) {
                    CUDA_CHECK(oddeven::sort_rows(in, out, rows, length, workspace));
                  });
}

}  // namespace proof
