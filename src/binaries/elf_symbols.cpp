#include "binaries/elf_symbols.hpp"

#include "util/lists.hpp"

namespace cuready::inspect {
namespace {

Result<std::string> named_section(const SeekableBytes& bytes, const std::vector<Section>& sections,
                                  std::string_view name) {
  constexpr std::uint64_t largest_table = std::uint64_t{256} << 20U;
  const Section* section =
      find_first(sections, [&](const Section& one) { return one.name == name; });
  if (section == nullptr || section->range.size > largest_table) {
    return malformed("it has no readable " + std::string(name));
  }
  return bytes.read_at(section->range.offset, section->range.size);
}

void visit_symbols(const ElfHeader& header, std::string_view symbols, std::string_view names,
                   const std::function<void(std::string_view, SymbolUse)>& visit) {
  constexpr std::uint64_t weak_binding = 2;
  constexpr std::size_t longest_name = 1U << 14U;
  const bool is_wide = header.word == 8;
  const std::size_t size = is_wide ? 24 : 16;
  for (std::size_t offset = size; offset + size <= symbols.size(); offset += size) {
    const BinaryRecord symbol(symbols.substr(offset, size), header.order);
    const std::string_view name = BinaryRecord(names).text(symbol.u32(0), longest_name);
    if (symbol.u16(is_wide ? 6 : 14) != 0) {
      visit(name, SymbolUse::defined);
    } else if (symbol.u8(is_wide ? 4 : 12) >> 4U != weak_binding) {
      visit(name, SymbolUse::required);
    }
  }
}

}  // namespace

Result<void> for_each_dynamic_symbol(
    const SeekableBytes& bytes, const std::function<void(std::string_view, SymbolUse)>& visit) {
  const auto header = read_elf_header(bytes);
  const auto sections =
      header.and_then([&](const ElfHeader& one) { return read_elf_sections(bytes, one); });
  const auto symbols =
      sections.and_then([&](const auto& all) { return named_section(bytes, all, ".dynsym"); });
  return symbols
      .and_then(
          [&](const std::string& /*read*/) { return named_section(bytes, *sections, ".dynstr"); })
      .map([&](const std::string& names) { visit_symbols(*header, *symbols, names, visit); });
}

}  // namespace cuready::inspect
