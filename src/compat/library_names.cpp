#include "compat/library_names.hpp"

#include <array>

#include "model/version.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

struct OwnNumbering {
  std::string_view library;
  std::string_view version;
  std::string_view cuda;
};

/// Since CUDA 10.1 these libraries change their number only when their interface breaks.
constexpr auto own_numberings = std::to_array<OwnNumbering>({
    {"cufft", "10", "10.1 to 11.8"},
    {"cufft", "11", "12"},
    {"cufft", "12", "13"},
    {"curand", "10", "10.1 or later"},
    {"cusolver", "10", "10.1 to 11.0"},
    {"cusolver", "11", "11 or 12"},
    {"cusolver", "12", "13"},
    {"cusparse", "12", "12 or 13"},
});

/// These follow no CUDA version.
constexpr auto separate_products =
    std::to_array<std::string_view>({"cudnn", "cusparselt", "nvtoolsext", "nvvm"});

/// A DLL runs major and minor together: 80 is 8.0 and 102 is 10.2, but 12 is 12.
std::string dotted(std::string_view digits) {
  if (digits.size() == 3 || (digits.size() == 2 && digits.front() != '1')) {
    return std::string(digits.substr(0, digits.size() - 1)) + '.' + digits.back();
  }
  return std::string(digits);
}

std::string cuda_of(const LibraryName& name) {
  const auto version = Version::parse(name.version);
  const auto is_separate = [&](std::string_view product) {
    return name.library.starts_with(product);
  };
  if (!version || find_first(separate_products, is_separate) != nullptr) {
    return "";
  }
  const auto* own = find_first(own_numberings, [&](const OwnNumbering& row) {
    return name.library.starts_with(row.library) && name.version == row.version;
  });
  if (own != nullptr) {
    return std::string(own->cuda);
  }
  if (name.version == "10") {
    return "10.1 or 10.2";
  }
  // From CUDA 11 on, one file serves every minor version.
  return version->first(version->part(0) >= 11 ? 1 : 2).text();
}

}  // namespace

LibraryName read_library_name(std::string_view file_name) {
  static const Regex windows(R"(^(\w[\w-]*?)(?:32|64)?_(\d+)(?:_\d)?\.dll)", Regex::Case::ignored);
  static const Regex elsewhere(R"(^(?:lib)?([\w-]+)(?:\.so)?(?:\.(\d+(?:\.\d+)*))?)");
  LibraryName name;
  if (const auto dll = windows.search(file_name)) {
    name = {.library = to_lower((*dll)[1]), .version = dotted((*dll)[2])};
  } else if (const auto shared = elsewhere.search(file_name)) {
    name = {.library = to_lower((*shared)[1]), .version = std::string((*shared)[2])};
  }
  name.cuda = cuda_of(name);
  return name;
}

bool is_cuda_library(std::string_view name) {
  static const Regex known(
      R"(^(?:lib)?(?:(?:nv)?cuda|nvml|nvidia-ml|nccl|cupti|cufile|nvjpeg|nvfatbin|cutensor|nvjitlink|nvtoolsext)"
      R"(|(?:cudart|cublas|cudnn|cufft|curand|cusolver|cusparse|npp|nvrtc)[a-z_]*))"
      R"((?:\.so|[-.][0-9a-f]{8}|[\d_]*\.dll$))",
      Regex::Case::ignored);
  return known.search(path::file_name(name)).has_value();
}

}  // namespace cuready
