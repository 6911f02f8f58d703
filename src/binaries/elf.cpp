#include "binaries/elf.hpp"

#include <fmt/format.h>

#include "binaries/elf_dynamic.hpp"

// Offsets are those of the System V ABI. Most follow from the size of an address.
namespace cuready::inspect {
namespace {

constexpr std::uint64_t largest_name_table = std::uint64_t{64} << 20U;

std::string cpu_of_elf(const ElfHeader& header) {
  switch (header.machine) {
    case 3:
      return "i686";
    case 21:
      return header.order == ByteOrder::little ? "ppc64le" : "ppc64";
    case 40:
      return "armv7l";
    case 62:
      return "x86_64";
    case 183:
      return "aarch64";
    case 243:
      return "riscv64";
    default:
      return fmt::format("ELF machine {}", header.machine);
  }
}

struct SectionEntry {
  std::uint64_t name = 0;
  std::uint64_t type = 0;
  ByteRange range;
  std::uint64_t link = 0;
};

SectionEntry section_entry(const BinaryRecord& entry, std::size_t word) {
  return {.name = entry.u32(0),
          .type = entry.u32(4),
          .range = {.offset = entry.number(8 + (2 * word), word),
                    .size = entry.number(8 + (3 * word), word)},
          .link = entry.u32(8 + (4 * word))};
}

Result<std::vector<SectionEntry>> read_section_entries(const SeekableBytes& bytes,
                                                       const ElfHeader& header) {
  const ElfHeader::Table& table = header.sections;
  if (table.entry_size != 16 + (6 * header.word)) {
    return malformed("its section headers have the wrong size");
  }
  std::uint64_t count = table.count;
  if (count == 0) {
    // A count too large for the header stands in the first entry.
    const std::string first = bytes.read_at(table.offset, table.entry_size).value_or("");
    count = section_entry(BinaryRecord(first, header.order), header.word).range.size;
  }
  if (count == 0 || count > most_sections) {
    return malformed(fmt::format("it claims to have {} sections", count));
  }
  if (!ByteRange{table.offset, count * table.entry_size}.ends_by(bytes.size())) {
    return malformed("its section table lies past its end");
  }
  const auto raw = bytes.read_at(table.offset, count * table.entry_size);
  if (!raw) {
    return failure(raw.error());
  }
  std::vector<SectionEntry> entries;
  for (std::size_t offset = 0; offset < raw->size(); offset += table.entry_size) {
    entries.push_back(section_entry(BinaryRecord(*raw, header.order).at(offset), header.word));
  }
  return entries;
}

Result<std::string> read_section_names(const SeekableBytes& bytes, const ElfHeader& header,
                                       const std::vector<SectionEntry>& entries) {
  constexpr std::uint64_t index_is_in_first_entry = 0xFFFF;
  const std::uint64_t index = header.section_names_index == index_is_in_first_entry
                                  ? entries.front().link
                                  : header.section_names_index;
  if (index >= entries.size() || entries[index].range.size > largest_name_table) {
    return malformed("it has no usable table of section names");
  }
  return bytes.read_at(entries[index].range.offset, entries[index].range.size);
}

}  // namespace

Result<ElfHeader> read_elf_header(const SeekableBytes& bytes) {
  const auto raw = read_up_to(bytes, 0, 64);
  if (!raw) {
    return failure(raw.error());
  }
  const std::uint64_t width = BinaryRecord(*raw).u8(4);
  const std::uint64_t order = BinaryRecord(*raw).u8(5);
  const std::size_t word = 4 * width;
  if (!raw->starts_with(elf_magic) || width < 1 || width > 2 || order < 1 || order > 2 ||
      raw->size() < 40 + (3 * word)) {
    return malformed("its ELF header is incomplete or damaged");
  }
  const ByteOrder byte_order = order == 1 ? ByteOrder::little : ByteOrder::big;
  const BinaryRecord head(*raw, byte_order);
  const BinaryRecord tail = head.at(24 + (3 * word));
  return ElfHeader{.word = word,
                   .order = byte_order,
                   .abi_version = head.u8(8),
                   .type = head.u16(16),
                   .machine = head.u16(18),
                   .version = head.u32(20),
                   .flags = tail.u32(0),
                   .segments = {head.number(24 + word, word), tail.u16(6), tail.u16(8)},
                   .sections = {head.number(24 + (2 * word), word), tail.u16(10), tail.u16(12)},
                   .section_names_index = tail.u16(14)};
}

Result<std::vector<Section>> read_elf_sections(const SeekableBytes& bytes,
                                               const ElfHeader& header) {
  constexpr std::uint64_t program_bits = 1;
  constexpr std::uint64_t note = 7;
  std::vector<Section> sections;
  if (header.sections.offset == 0) {
    return sections;
  }
  const auto entries = read_section_entries(bytes, header);
  if (!entries) {
    return failure(entries.error());
  }
  const auto names = read_section_names(bytes, header, *entries);
  if (!names) {
    return failure(names.error());
  }
  for (const SectionEntry& entry : *entries) {
    std::string name(BinaryRecord(*names).text(entry.name, longest_section_name));
    if (entry.type != program_bits && entry.type != note && name != ".dynsym" &&
        name != ".dynstr") {
      continue;
    }
    if (!entry.range.ends_by(bytes.size())) {
      return malformed(fmt::format("its section {} passes its end", name));
    }
    sections.push_back({.name = std::move(name), .range = entry.range});
  }
  return sections;
}

Result<BinaryHeaders> read_elf(const SeekableBytes& bytes) {
  constexpr std::uint64_t executable_type = 2;
  constexpr std::uint64_t shared_type = 3;
  const auto header = read_elf_header(bytes);
  if (!header) {
    return failure(header.error());
  }
  auto sections = read_elf_sections(bytes, *header);
  if (!sections) {
    return failure(sections.error());
  }
  BinaryHeaders layout{.cpu = cpu_of_elf(*header), .sections = std::move(*sections)};
  if (header->type != executable_type && header->type != shared_type) {
    return layout;
  }
  auto dynamic = read_elf_dynamic(bytes, *header);
  if (!dynamic) {
    return failure(dynamic.error());
  }
  layout.linkage = std::move(dynamic->linkage);
  layout.format = header->type == executable_type || dynamic->is_program
                      ? Format::elf_executable
                      : Format::elf_shared_library;
  return layout;
}

}  // namespace cuready::inspect
