#include "compat/cudnn_rules.hpp"

#include <algorithm>

#include "compat/causes.hpp"
#include "compat/gpu_rules.hpp"
#include "compat/table.hpp"
#include "util/lists.hpp"

namespace cuready {
namespace {

struct CudnnRun {
  Version first;
  Version last;
  Version first_cuda;
  Version last_cuda;
  int min_sm = 0;
  std::optional<int> max_sm;

  [[nodiscard]] bool covers(const Version& cudnn) const {
    return !first.exceeds(cudnn) && !cudnn.exceeds(last);
  }
  [[nodiscard]] bool is_built_for(const Version& cuda) const {
    return cuda >= first_cuda && !cuda.exceeds(last_cuda);
  }
  [[nodiscard]] const NamedGpu* unsupported_gpu(std::span<const NamedGpu> gpus) const {
    return find_first(gpus, [&](const NamedGpu& gpu) {
      return gpu.arch.number < min_sm || (max_sm && gpu.arch.number > *max_sm);
    });
  }
};

const std::vector<CudnnRun>& cudnn_runs() {
  static const std::vector<CudnnRun> runs =
      read_rows(embedded_toml("data/cudnn.toml"), "cudnn", [](TomlView row) {
        return CudnnRun{.first = required_version(row["first"]),
                        .last = required_version(row["last"]),
                        .first_cuda = required_version(row["first_cuda"]),
                        .last_cuda = required_version(row["last_cuda"]),
                        .min_sm = row["min_sm"].value_or(0),
                        .max_sm = row["max_sm"].value<int>()};
      });
  return runs;
}

}  // namespace

std::string fitting_cudnn(const Version& cuda, std::span<const NamedGpu> gpus) {
  std::vector<const CudnnRun*> fitting;
  for (const CudnnRun& run : cudnn_runs()) {
    if (run.is_built_for(cuda) && run.unsupported_gpu(gpus) == nullptr) {
      fitting.push_back(&run);
    }
  }
  if (fitting.empty()) {
    return "";
  }
  const bool is_open = fitting.back() == &cudnn_runs().back();
  return fitting.front()->first.text() +
         (is_open ? " or later" : " to " + fitting.back()->last.text());
}

std::vector<Finding> check_cudnn(const Version& cudnn, const Version& cuda,
                                 std::span<const NamedGpu> gpus) {
  CauseValues values = {{"cudnn", cudnn.text()},
                        {"cuda", cuda.release().text()},
                        {"fitting_cudnn", fitting_cudnn(cuda, gpus)}};
  bool is_known = false;
  for (const CudnnRun& run : cudnn_runs()) {
    is_known = is_known || run.covers(cudnn);
    if (run.covers(cudnn) && run.is_built_for(cuda)) {
      const NamedGpu* unsupported = run.unsupported_gpu(gpus);
      if (unsupported == nullptr) {
        return {};
      }
      values[unsupported->arch.number < run.min_sm ? "gpu" : "newer_gpu"] = unsupported->name;
    }
  }
  return {is_known ? make_finding("cudnn-does-not-fit", values)
                   : beyond_tables("cuDNN " + cudnn.text())};
}

}  // namespace cuready
