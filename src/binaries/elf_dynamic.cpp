#include "binaries/elf_dynamic.hpp"

#include <algorithm>
#include <map>

#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::inspect {
namespace {

constexpr std::uint64_t pt_load = 1;
constexpr std::uint64_t pt_dynamic = 2;
constexpr std::uint64_t pt_interp = 3;

constexpr std::uint64_t dt_needed = 1;
constexpr std::uint64_t dt_strtab = 5;
constexpr std::uint64_t dt_soname = 14;
constexpr std::uint64_t dt_rpath = 15;
constexpr std::uint64_t dt_runpath = 29;
constexpr std::uint64_t dt_flags_1 = 0x6FFFFFFB;
constexpr std::uint64_t dt_verneed = 0x6FFFFFFE;
constexpr std::uint64_t df_1_pie = 0x08000000;

constexpr std::uint64_t largest_dynamic_table = 1U << 16U;
constexpr std::uint64_t longest_library_name = 4096;
constexpr std::uint64_t longest_search_path = 1U << 16U;

struct Segment {
  std::uint64_t type = 0;
  std::uint64_t address = 0;
  ByteRange range;
};

Result<std::vector<Segment>> read_segments(const SeekableBytes& bytes, const ElfHeader& header) {
  const ElfHeader::Table& table = header.segments;
  const std::size_t word = header.word;
  if (table.count > 0 && table.entry_size != 8 + (6 * word)) {
    return malformed("its program headers have the wrong size");
  }
  const auto raw = bytes.read_at(table.offset, table.count * table.entry_size);
  if (!raw) {
    return failure(raw.error());
  }
  std::vector<Segment> segments;
  for (std::size_t offset = 0; offset < raw->size(); offset += table.entry_size) {
    const BinaryRecord entry = BinaryRecord(*raw, header.order).at(offset);
    const Segment segment{
        .type = entry.u32(0),
        .address = entry.number(2 * word, word),
        .range = {.offset = entry.number(word, word), .size = entry.number(4 * word, word)}};
    if (segment.type == pt_load && segment.range.size > 0 && !segment.range.ends_by(bytes.size())) {
      return malformed("a segment that it loads passes its end");
    }
    segments.push_back(segment);
  }
  return segments;
}

/// The dynamic table, and the strings and version records that it points at.
class DynamicTable {
 public:
  DynamicTable(const SeekableBytes& bytes, const ElfHeader& header,
               const std::vector<Segment>& segments, std::string_view raw)
      : bytes_(&bytes), order_(header.order), segments_(&segments) {
    for (std::size_t offset = 0; offset < raw.size(); offset += 2 * header.word) {
      const BinaryRecord entry = BinaryRecord(raw, order_).at(offset);
      if (entry.number(0, header.word) == 0) {
        break;
      }
      values_.emplace(entry.number(0, header.word), entry.number(header.word, header.word));
    }
  }

  [[nodiscard]] bool has_tag(std::uint64_t tag) const { return values_.contains(tag); }

  [[nodiscard]] std::uint64_t value(std::uint64_t tag) const {
    const auto found = values_.find(tag);
    return found == values_.end() ? 0 : found->second;
  }

  [[nodiscard]] Result<Linkage> linkage() const {
    Linkage linkage;
    return read_needed(linkage.needed)
        .and_then([&] { return read_search_path(dt_rpath, linkage.rpath); })
        .and_then([&] { return read_search_path(dt_runpath, linkage.runpath); })
        .and_then([&] { return read_glibc(linkage.glibc); })
        .map([&] { return linkage; });
  }

 private:
  [[nodiscard]] Result<std::string> read_mapped(std::uint64_t address, std::uint64_t limit) const {
    for (const Segment& segment : *segments_) {
      if (segment.type == pt_load &&
          ByteRange{segment.address, segment.range.size}.holds(address)) {
        return read_up_to(*bytes_, segment.range.offset + (address - segment.address), limit);
      }
    }
    return malformed("its dynamic table points outside it");
  }

  [[nodiscard]] Result<std::string> string_at(std::uint64_t offset, std::uint64_t limit) const {
    return read_mapped(value(dt_strtab) + offset, limit).map([](const std::string& raw) {
      return std::string(BinaryRecord(raw).text(0, raw.size()));
    });
  }

  Result<void> read_needed(std::vector<std::string>& names) const {
    if (values_.count(dt_needed) > most_needed_libraries) {
      return malformed("it claims to need over a thousand libraries");
    }
    const auto [first, last] = values_.equal_range(dt_needed);
    for (auto entry = first; entry != last; ++entry) {
      auto name = string_at(entry->second, longest_library_name);
      if (!name) {
        return failure(name.error());
      }
      add_once(names, std::move(*name));
    }
    return {};
  }

  Result<void> read_search_path(std::uint64_t tag, std::vector<std::string>& directories) const {
    if (!has_tag(tag)) {
      return {};
    }
    const auto list = string_at(value(tag), longest_search_path);
    if (!list) {
      return failure(list.error());
    }
    for (const std::string_view directory : split(*list, ':')) {
      directories.emplace_back(directory);
    }
    return {};
  }

  /// Walks a chain of 16-byte version records. All chains share `budget`, since they may loop.
  template <class Visit>
  Result<void> walk_versions(std::uint64_t address, int& budget, Visit visit) const {
    while (budget-- > 0) {
      const auto raw = read_mapped(address, 16);
      if (!raw) {
        return failure(raw.error());
      }
      const BinaryRecord record(*raw, order_);
      if (auto visited = visit(address, record); !visited || record.u32(12) == 0) {
        return visited;
      }
      address += record.u32(12);
    }
    return malformed("its list of symbol versions has no end");
  }

  Result<void> read_glibc(std::optional<Version>& newest) const {
    if (!has_tag(dt_verneed)) {
      return {};
    }
    int budget = 4096;
    const auto visit_version = [&](std::uint64_t /*address*/, const BinaryRecord& version) {
      return string_at(version.u32(8), 32).map([&](const std::string& name) {
        if (name.starts_with("GLIBC_")) {
          newest = std::max(newest, Version::parse(name.substr(6)));
        }
      });
    };
    return walk_versions(value(dt_verneed), budget,
                         [&](std::uint64_t address, const BinaryRecord& file) {
                           return walk_versions(address + file.u32(8), budget, visit_version);
                         });
  }

  const SeekableBytes* bytes_;
  ByteOrder order_;
  const std::vector<Segment>* segments_;
  std::multimap<std::uint64_t, std::uint64_t> values_;
};

}  // namespace

Result<ElfDynamic> read_elf_dynamic(const SeekableBytes& bytes, const ElfHeader& header) {
  const auto segments = read_segments(bytes, header);
  if (!segments) {
    return failure(segments.error());
  }
  const auto segment_of = [&](std::uint64_t type) {
    return find_first(*segments, [&](const Segment& segment) { return segment.type == type; });
  };
  const Segment* dynamic = segment_of(pt_dynamic);
  if (dynamic == nullptr || dynamic->range.size == 0) {
    return ElfDynamic{};
  }
  const auto raw =
      bytes.read_at(dynamic->range.offset, std::min(dynamic->range.size, largest_dynamic_table));
  if (!raw) {
    return failure(raw.error());
  }
  const DynamicTable table(bytes, header, *segments, *raw);
  auto linkage = table.linkage();
  if (!linkage) {
    return failure(linkage.error());
  }
  // Old linkers set no flag, and a few libraries have an interpreter.
  const bool is_program = (table.value(dt_flags_1) & df_1_pie) != 0 ||
                          (segment_of(pt_interp) != nullptr && !table.has_tag(dt_soname));
  return ElfDynamic{.linkage = std::move(*linkage), .is_program = is_program};
}

}  // namespace cuready::inspect
