#pragma once

#include <cstdint>
#include <vector>

#include "binaries/headers.hpp"
#include "util/binary_record.hpp"

namespace cuready::inspect {

inline constexpr std::string_view elf_magic = "\177ELF";

/// The header of a 32- or 64-bit ELF file of either byte order.
struct ElfHeader {
  /// A table of entries of one size.
  struct Table {
    std::uint64_t offset = 0;
    std::uint64_t entry_size = 0;
    std::uint64_t count = 0;
  };

  /// The size of an address: 4 or 8.
  std::size_t word = 8;
  ByteOrder order = ByteOrder::little;
  std::uint64_t abi_version = 0;
  std::uint64_t type = 0;
  std::uint64_t machine = 0;
  std::uint64_t version = 0;
  std::uint64_t flags = 0;
  Table segments;
  Table sections;
  std::uint64_t section_names_index = 0;

  [[nodiscard]] bool is_cubin() const { return machine == 190; }
};

Result<ElfHeader> read_elf_header(const SeekableBytes& bytes);
Result<std::vector<Section>> read_elf_sections(const SeekableBytes& bytes, const ElfHeader& header);
/// It reads the headers alone, so it is quick on a file of any size.
Result<BinaryHeaders> read_elf(const SeekableBytes& bytes);

}  // namespace cuready::inspect
