#include "binaries/coff.hpp"

#include <fmt/format.h>

#include "util/binary_record.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

// Offsets are those of Microsoft's "PE Format" specification.
namespace cuready::inspect {
namespace {

constexpr std::uint64_t coff_header_size = 20;
constexpr std::uint64_t coff_section_size = 40;

std::optional<std::string> cpu_of_coff(std::uint64_t machine) {
  switch (machine) {
    case 0x014C:
      return "i686";
    case 0x8664:
      return "x86_64";
    case 0xAA64:
      return "aarch64";
    default:
      return std::nullopt;
  }
}

bool is_big_object(const BinaryRecord& header) {
  constexpr std::uint64_t start_of_class_id = 0xD1BAA1C7;
  return header.u32(0) == 0xFFFF0000 && header.u32(12) == start_of_class_id;
}

struct CoffTables {
  std::uint64_t machine = 0;
  std::uint64_t sections_offset = 0;
  std::uint64_t section_count = 0;
  /// Where names of more than eight bytes are kept.
  std::uint64_t strings_offset = 0;
};

CoffTables coff_tables(const BinaryRecord& header, std::uint64_t offset) {
  if (is_big_object(header)) {
    return {.machine = header.u16(6),
            .sections_offset = 56,
            .section_count = header.u32(44),
            .strings_offset = header.u32(48) + (20 * header.u32(52))};
  }
  return {.machine = header.u16(0),
          .sections_offset = offset + coff_header_size + header.u16(16),
          .section_count = header.u16(2),
          .strings_offset = header.u32(8) + (18 * header.u32(12))};
}

struct MappedSection {
  Section section;
  std::uint64_t address = 0;
};

std::string coff_section_name(const SeekableBytes& bytes, const CoffTables& tables,
                              std::string_view field) {
  const auto offset =
      field.starts_with('/') ? parse_integer<std::uint32_t>(field.substr(1)) : std::nullopt;
  if (!offset) {
    return std::string(field);
  }
  const std::string name =
      read_up_to(bytes, tables.strings_offset + *offset, longest_section_name).value_or("");
  return std::string(BinaryRecord(name).text(0, longest_section_name));
}

Result<std::vector<MappedSection>> read_coff_sections(const SeekableBytes& bytes,
                                                      const CoffTables& tables) {
  if (tables.section_count > most_sections) {
    return malformed(fmt::format("it claims to have {} sections", tables.section_count));
  }
  const auto raw = bytes.read_at(tables.sections_offset, tables.section_count * coff_section_size);
  if (!raw) {
    return failure(raw.error());
  }
  std::vector<MappedSection> sections;
  for (std::size_t offset = 0; offset < raw->size(); offset += coff_section_size) {
    const BinaryRecord entry = BinaryRecord(*raw).at(offset);
    const ByteRange range{.offset = entry.u32(20), .size = entry.u32(16)};
    if (range.offset == 0) {
      continue;
    }
    std::string name = coff_section_name(bytes, tables, entry.text(0, 8));
    if (!range.ends_by(bytes.size())) {
      return malformed(fmt::format("its section {} passes its end", name));
    }
    sections.push_back({.section = {std::move(name), range}, .address = entry.u32(12)});
  }
  return sections;
}

Result<std::string> read_at_address(const SeekableBytes& bytes,
                                    const std::vector<MappedSection>& sections,
                                    std::uint64_t address, std::uint64_t limit) {
  for (const auto& [section, start] : sections) {
    if (ByteRange{start, section.range.size}.holds(address)) {
      return read_up_to(bytes, section.range.offset + (address - start), limit);
    }
  }
  return malformed("its import table points outside it");
}

Result<std::vector<std::string>> read_imports(const SeekableBytes& bytes,
                                              const std::vector<MappedSection>& sections,
                                              const BinaryRecord& optional_header) {
  constexpr std::uint64_t import_size = 20;
  constexpr std::uint64_t longest_name = 260;
  const BinaryRecord directories = optional_header.at(optional_header.u16(0) == 0x20B ? 112 : 96);
  std::vector<std::string> names;
  if (directories.u32(8) == 0) {
    return names;
  }
  const auto table =
      read_at_address(bytes, sections, directories.u32(8), most_needed_libraries * import_size);
  if (!table) {
    return failure(table.error());
  }
  for (BinaryRecord entry(*table); entry.u32(12) != 0; entry = entry.at(import_size)) {
    const auto name = read_at_address(bytes, sections, entry.u32(12), longest_name);
    if (!name) {
      return failure(name.error());
    }
    add_once(names, std::string(BinaryRecord(*name).text(0, longest_name)));
  }
  return names;
}

BinaryHeaders coff_layout(Format format, const CoffTables& tables,
                          const std::vector<MappedSection>& sections) {
  BinaryHeaders layout{
      .format = format,
      .cpu = cpu_of_coff(tables.machine).value_or(fmt::format("PE machine {:#x}", tables.machine))};
  for (const MappedSection& mapped : sections) {
    layout.sections.push_back(mapped.section);
  }
  return layout;
}

}  // namespace

bool looks_like_coff(std::string_view start) {
  const BinaryRecord header(start);
  const bool has_optional_header = header.u16(16) != 0;
  return is_big_object(header) ||
         (start.size() >= coff_header_size && cpu_of_coff(header.u16(0)) && !has_optional_header);
}

Result<BinaryHeaders> read_pe(const SeekableBytes& bytes) {
  constexpr std::uint64_t dll_flag = 0x2000;
  const std::string stub = read_up_to(bytes, 0, 64).value_or("");
  const std::uint64_t signature_offset = BinaryRecord(stub).u32(60);
  const auto raw = read_up_to(bytes, signature_offset, 512);
  if (!raw || BinaryRecord(*raw).u32(0) != 0x4550) {
    return malformed("its PE header is missing");
  }
  const BinaryRecord header = BinaryRecord(*raw).at(4);
  const CoffTables tables = coff_tables(header, signature_offset + 4);
  const auto sections = read_coff_sections(bytes, tables);
  if (!sections) {
    return failure(sections.error());
  }
  auto imports = read_imports(bytes, *sections, header.at(coff_header_size));
  if (!imports) {
    return failure(imports.error());
  }
  const bool is_dll = (header.u16(18) & dll_flag) != 0;
  BinaryHeaders layout =
      coff_layout(is_dll ? Format::pe_dll : Format::pe_executable, tables, *sections);
  layout.linkage.needed = std::move(*imports);
  return layout;
}

Result<BinaryHeaders> read_coff(const SeekableBytes& bytes) {
  const auto header = read_up_to(bytes, 0, 56);
  if (!header) {
    return failure(header.error());
  }
  const CoffTables tables = coff_tables(BinaryRecord(*header), 0);
  const auto sections = read_coff_sections(bytes, tables);
  if (!sections) {
    return failure(sections.error());
  }
  return coff_layout(Format::coff_object, tables, *sections);
}

}  // namespace cuready::inspect
