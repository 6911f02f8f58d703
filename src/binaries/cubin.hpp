#pragma once

#include <optional>

#include "binaries/contents.hpp"
#include "util/byte_source.hpp"

namespace cuready::inspect {

/// What a cubin, the ELF file that holds machine code for one GPU, says of itself.
struct Cubin {
  Arch arch;
  std::optional<BuiltWith> built_with;
  /// Whether it holds any kernel or function.
  bool has_code = true;
};

Result<Cubin> read_cubin(const SeekableBytes& bytes);

}  // namespace cuready::inspect
