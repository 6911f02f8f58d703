#pragma once

#include "binaries/elf.hpp"

namespace cuready::inspect {

struct ElfDynamic {
  Linkage linkage;
  /// Whether it is a position-independent program, which has the ELF type of a library.
  bool is_program = false;
};

/// Reads what the loader reads: the program headers, not the sections.
Result<ElfDynamic> read_elf_dynamic(const SeekableBytes& bytes, const ElfHeader& header);

}  // namespace cuready::inspect
