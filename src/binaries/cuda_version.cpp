#include "binaries/cuda_version.hpp"

#include "binaries/libraries.hpp"
#include "compat/architectures.hpp"
#include "compat/releases.hpp"

namespace cuready::inspect {
namespace {

std::optional<BuiltWith> at_least(const std::optional<Version>& cuda) {
  return cuda ? std::optional(BuiltWith{.cuda = cuda->release()}) : std::nullopt;
}

}  // namespace

std::optional<BuiltWith> infer_cuda_version(const Binary& binary) {
  std::optional<BuiltWith> newest = binary.built_with;
  for (const Image& image : all_images(binary)) {
    if (image.kind != CodeKind::ptx) {
      continue;
    }
    if (const CudaRelease* release = release_for_ptx(image.isa())) {
      raise_to(newest, at_least(release->version));
    }
  }
  for (const std::string& name : binary.linkage.needed) {
    raise_to(newest, at_least(cuda_of_library(name)));
  }
  if (!newest || !newest->exact) {
    for (const Image& image : all_images(binary)) {
      raise_to(newest, at_least(first_cuda_for(image.arch)));
    }
  }
  return newest;
}

std::optional<BuiltWith> cuda_version_of(const Contents& contents) {
  std::optional<BuiltWith> newest;
  for (const Binary& binary : contents.binaries) {
    raise_to(newest, binary.built_with);
  }
  return newest;
}

}  // namespace cuready::inspect
