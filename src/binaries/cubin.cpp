#include "binaries/cubin.hpp"

#include "binaries/elf.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

// NVIDIA does not publish this format. It is read off the output of nvcc 12.0, 12.9 and 13.0.
namespace cuready::inspect {
namespace {

/// CUDA 12.8 brought this ABI for Blackwell, and 13.0 for every GPU.
constexpr std::uint64_t blackwell_abi = 8;

Cubin from_cubin_header(const ElfHeader& header) {
  const bool is_new = header.abi_version >= blackwell_abi;
  const std::uint64_t number = (is_new ? header.flags >> 8U : header.flags) & 0xFFU;
  const bool is_specific = (header.flags & (is_new ? 0x8U : 0x800U)) != 0;
  Cubin cubin{.arch = {.number = static_cast<int>(number),
                       .suffix = is_specific ? Arch::Suffix::specific : Arch::Suffix::none}};
  // The old ABI has the toolkit in e_version: 124 for 12.4.
  if (!is_new && header.version >= 50 && header.version < 1000) {
    const auto toolkit = static_cast<int>(header.version);
    cubin.built_with = {.cuda = {toolkit / 10, toolkit % 10}, .exact = true};
  }
  return cubin;
}

/// The new ABI records the assembler's version and its command line, the only place with an `f`.
void read_tool_note(std::string_view note, Cubin& cubin) {
  static const Regex release(R"(release (\d{1,3}\.\d{1,2}))");
  static const Regex target(R"(-arch (sm_\d+[af]?))");
  if (const auto match = release.search(note)) {
    cubin.built_with = {.cuda = Version::parse((*match)[1]).value_or(Version()), .exact = true};
  }
  if (const auto match = target.search(note)) {
    const auto arch = Arch::parse((*match)[1]);
    if (arch && arch->number == cubin.arch.number) {
      cubin.arch = *arch;
    }
  }
}

}  // namespace

Result<Cubin> read_cubin(const SeekableBytes& bytes) {
  constexpr std::uint64_t largest_note = 4096;
  const auto header = read_elf_header(bytes);
  if (!header) {
    return failure(header.error());
  }
  const auto sections = read_elf_sections(bytes, *header);
  if (!sections) {
    return failure(sections.error());
  }
  Cubin cubin = from_cubin_header(*header);
  cubin.has_code = std::ranges::any_of(
      *sections, [](const Section& section) { return contains(section.name, ".text"); });
  const Section* note = find_first(
      *sections, [](const Section& section) { return section.name == ".note.nv.tkinfo"; });
  if (note != nullptr) {
    read_tool_note(
        bytes.read_at(note->range.offset, std::min(note->range.size, largest_note)).value_or(""),
        cubin);
  }
  return cubin;
}

}  // namespace cuready::inspect
