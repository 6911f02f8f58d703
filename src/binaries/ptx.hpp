#pragma once

#include <optional>
#include <string_view>

#include "binaries/contents.hpp"

namespace cuready::inspect {

struct PtxHeader {
  Image image;
  /// From the comment that nvcc puts first.
  std::optional<BuiltWith> built_with;
};

/// Nothing unless `text` opens, after any comments, with PTX's .version and .target.
std::optional<PtxHeader> read_ptx_header(std::string_view text);

}  // namespace cuready::inspect
