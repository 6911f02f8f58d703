#pragma once

#include <string_view>

#include "binaries/headers.hpp"

// Windows' formats: PE for executables and DLLs, and the COFF objects that it extends.
namespace cuready::inspect {

/// Whether a file that starts with these bytes (at least 32) is an object. COFF has no magic
/// number, so this is a good guess and no more.
bool looks_like_coff(std::string_view start);

Result<BinaryHeaders> read_pe(const SeekableBytes& bytes);
/// An ordinary object, or one made with /bigobj.
Result<BinaryHeaders> read_coff(const SeekableBytes& bytes);

}  // namespace cuready::inspect
