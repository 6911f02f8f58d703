#pragma once

#include "binaries/contents.hpp"
#include "util/byte_source.hpp"

namespace cuready::inspect {

/// Tells the format from the bytes, and reads all that `inspect` reports. Memory is bounded, and
/// time is linear in the unpacked size, whatever the bytes are. An error's message starts with
/// "it", or with the name of the member at fault.
Result<Contents> read_contents(const SeekableBytes& bytes);

/// The same, but of a program or a shared library in ELF it reads only the sections that hold the
/// code which the runtime registers. That is a small part of a large file, on a distant machine
/// too.
Result<Contents> read_registered_contents(const SeekableBytes& bytes);

}  // namespace cuready::inspect
