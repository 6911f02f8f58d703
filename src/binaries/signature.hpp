#pragma once

#include <cstdint>
#include <string_view>

#include "util/byte_source.hpp"

namespace cuready::inspect {

/// What a file's first bytes say that it is.
enum class Signature : std::uint8_t {
  elf,
  cubin,
  pe,
  coff,
  archive,
  fatbin,
  ptx,
  zip,
  // Those below are only recognised in order to say why they are not read.
  empty,
  thin_archive,
  script,
  compressed,
  lfs_pointer,
  other,
};

/// How much of a file is looked at. PTX may start with a long comment.
inline constexpr std::uint64_t signature_size = 1U << 16U;

Result<Signature> signature_of(const SeekableBytes& bytes);
/// A sentence that starts with "it", or "" for what can be inspected.
std::string_view why_not_inspected(Signature signature);

}  // namespace cuready::inspect
