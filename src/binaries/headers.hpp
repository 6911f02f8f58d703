#pragma once

#include <string>
#include <vector>

#include "binaries/contents.hpp"
#include "util/byte_range.hpp"

namespace cuready::inspect {

struct Section {
  /// Cut to 64 bytes.
  std::string name;
  /// Inside the file.
  ByteRange range;
};

/// What the headers of an ELF, PE or COFF file say.
struct BinaryHeaders {
  Format format = Format::elf_object;
  std::string cpu;
  /// Those that have bytes in the file.
  std::vector<Section> sections;
  Linkage linkage;
};

// Bounds on what a reader keeps in memory. Real files stay far below them.
inline constexpr std::uint64_t most_sections = 1U << 18U;
inline constexpr std::size_t longest_section_name = 64;
inline constexpr std::size_t most_needed_libraries = 1024;

}  // namespace cuready::inspect
