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

}  // namespace cuready
