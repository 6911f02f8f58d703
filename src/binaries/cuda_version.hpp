#pragma once

#include <optional>

#include "binaries/contents.hpp"

namespace cuready::inspect {

/// The CUDA that built `binary`: what its cubins record, or else the oldest release that fits its
/// PTX, its targets and the runtime that it links.
std::optional<BuiltWith> infer_cuda_version(const Binary& binary);

/// The newest that built any binary inside.
std::optional<BuiltWith> cuda_version_of(const Contents& contents);

}  // namespace cuready::inspect
