// Ranks the scores in each row of a matrix, best first: a stable, descending argsort.

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <oddeven/oddeven.cuh>
#include <vector>

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    std::exit(EXIT_FAILURE);
  }
}

template <class T>
T* copy_to_device(const std::vector<T>& host) {
  T* device = nullptr;
  check(cudaMalloc(&device, host.size() * sizeof(T)));
  check(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

}  // namespace

int main() {
  constexpr std::size_t row_count = 2;
  constexpr std::size_t row_length = 5;
  const std::vector<float> scores{0.1F, 0.7F, 0.2F, 0.7F, 0.9F, 3.0F, -1.0F, 2.0F, 8.0F, 0.0F};
  std::vector<int> columns{0, 1, 2, 3, 4, 0, 1, 2, 3, 4};
  const auto data = oddeven::pairs(copy_to_device(scores), copy_to_device(columns));

  // Rows this short ask for 0 bytes; the same code serves rows of any length.
  oddeven::Workspace workspace;
  workspace.bytes = oddeven::sort_rows_workspace_bytes<float, int>(row_count, row_length);
  check(cudaMalloc(&workspace.data, workspace.bytes));

  check(oddeven::sort_rows(data, data, row_count, row_length, workspace, nullptr,
                           oddeven::stable(oddeven::Descending{})));

  check(cudaMemcpy(columns.data(), data.values, columns.size() * sizeof(int),
                   cudaMemcpyDeviceToHost));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::printf("%d%c", columns[i], (i + 1) % row_length == 0 ? '\n' : ' ');
  }
  check(cudaFree(workspace.data));
  check(cudaFree(data.values));
  check(cudaFree(data.keys));
  return columns == std::vector<int>{4, 1, 3, 2, 0, 3, 0, 2, 4, 1} ? EXIT_SUCCESS : EXIT_FAILURE;
}
