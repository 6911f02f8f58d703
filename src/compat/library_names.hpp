#pragma once

#include <string>
#include <string_view>

namespace cuready {

/// What the file name of one of NVIDIA's shared libraries says of it.
struct LibraryName {
  /// "cublas", for libcublas.so.11 and cublas64_11.dll alike.
  std::string library;
  /// "11" or "10.2". Empty for a name without one.
  std::string version;
  /// The CUDA that has this file: "11", "10.2", "11 or 12". Empty if that cannot be told.
  std::string cuda;
};

LibraryName read_library_name(std::string_view file_name);

/// Whether it is the driver's, the toolkit's, cuDNN or NCCL, on Linux or Windows.
bool is_cuda_library(std::string_view name);

}  // namespace cuready
