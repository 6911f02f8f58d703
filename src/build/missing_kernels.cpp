#include "build/missing_kernels.hpp"

#include <algorithm>

#include "project/source_tree.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::build {
namespace {

bool is_for_python(const Product& product) {
  const std::string_view name = path::file_name(product.path);
  return product.contents.format == inspect::Format::wheel || name.ends_with(".pyd") ||
         contains(name, ".cpython-") || contains(name, ".abi3.");
}

/// A Python extension links the runtime whether or not its kernels were built.
bool may_get_kernels_elsewhere(const Product& product) {
  const auto provides_kernels = [&](const std::string& library) {
    const std::string name = to_lower(library.substr(library.starts_with("lib") ? 3 : 0));
    const auto starts_it = [&](const char* prefix) { return name.starts_with(prefix); };
    return std::ranges::any_of(std::array{"nvrtc", "cuda.", "nvcuda"}, starts_it) ||
           (!is_for_python(product) &&
            std::ranges::any_of(std::array{"cudart", "cublas", "cufft", "cudnn"}, starts_it));
  };
  return std::ranges::any_of(product.contents.binaries, [&](const inspect::Binary& binary) {
    return binary.empty_modules > 0 || std::ranges::any_of(binary.linkage.needed, provides_kernels);
  });
}

template <class Test>
bool any_text(const HostReader& host, const std::vector<ReadFile>& files, Test test) {
  return std::ranges::any_of(host.ask_each(files), [&](const auto& text) {
    return text && test(std::string_view(*text));
  });
}

/// Whether the tree has kernels, and a build file that knows of CUDA.
bool is_meant_to_compile_kernels(const HostReader& host, const TreeListing& listing) {
  std::vector<ReadFile> cuda_code;
  std::vector<ReadFile> build_files;
  bool has_cuda_source = false;
  for (const auto& entry : listing) {
    const project::SourceKind kind = project::classify_file(entry.first, "");
    has_cuda_source |= kind == project::SourceKind::cuda;
    if (kind == project::SourceKind::cuda || entry.first.ends_with(".cuh")) {
      cuda_code.push_back({entry.first});
    } else if (kind != project::SourceKind::other && !project::is_code(kind)) {
      build_files.push_back({entry.first});
    }
  }
  const auto knows_cuda = [](std::string_view text) {
    const std::string lower = to_lower(text);
    return contains(lower, "nvcc") || contains(lower, "cuda");
  };
  const auto has_kernel = [](std::string_view text) {
    return contains(text, "__global__") || contains(text, "<<<") || contains(text, "thrust::");
  };
  return has_cuda_source && any_text(host, build_files, knows_cuda) &&
         any_text(host, cuda_code, has_kernel);
}

}  // namespace

const Product* product_without_kernels(const HostReader& host, const TreeListing& listing,
                                       std::span<const Product> products) {
  const auto uses_gpu = [](const Product& product) {
    return has_gpu_code(product) || may_get_kernels_elsewhere(product);
  };
  // A wheel is installed alone, so kernels in the files beside it are of no use.
  const Product* bare = find_first(products, [&](const Product& product) {
    return product.contents.format == inspect::Format::wheel && !uses_gpu(product);
  });
  if (bare == nullptr && !products.empty() && std::ranges::none_of(products, uses_gpu)) {
    bare = find_first(products, is_for_python);
    bare = bare != nullptr ? bare : &products.front();
  }
  return bare != nullptr && is_meant_to_compile_kernels(host, listing) ? bare : nullptr;
}

}  // namespace cuready::build
