#include "binaries/archive.hpp"

#include <fmt/format.h>

#include "util/binary_record.hpp"
#include "util/byte_range.hpp"
#include "util/text.hpp"

namespace cuready::inspect {
namespace {

constexpr std::uint64_t member_header_size = 60;
constexpr std::uint64_t longest_member_name = 255;
constexpr std::uint64_t largest_long_name_table = std::uint64_t{16} << 20U;

struct ArchiveMember {
  std::string name;
  ByteRange range;
};

Result<ArchiveMember> read_member_header(const SeekableBytes& archive, std::uint64_t offset) {
  const auto raw = archive.read_at(offset, member_header_size);
  if (!raw) {
    return failure(raw.error());
  }
  const BinaryRecord header(*raw);
  const auto size = parse_integer<std::uint64_t>(trim(header.bytes(48, 10)));
  if (!size || header.bytes(58, 2) != "`\n") {
    return malformed(fmt::format("the member header at offset {} is damaged", offset));
  }
  const ByteRange range{.offset = offset + member_header_size, .size = *size};
  if (!range.ends_by(archive.size())) {
    return malformed(fmt::format("the member at offset {} passes its end", offset));
  }
  return ArchiveMember{.name = std::string(trim(header.bytes(0, 16))), .range = range};
}

/// BSD puts a long name before the member's bytes; GNU and Microsoft put it in a table. Nothing
/// for an index.
std::optional<ArchiveMember> with_full_name(ArchiveMember member, const SeekableBytes& archive,
                                            std::string_view long_names) {
  if (member.name.starts_with("#1/")) {
    const std::uint64_t length = std::min(
        parse_integer<std::uint64_t>(member.name.substr(3)).value_or(0), member.range.size);
    const std::string name =
        archive.read_at(member.range.offset, std::min(length, longest_member_name)).value_or("");
    member.name = BinaryRecord(name).text(0, name.size());
    member.range = {.offset = member.range.offset + length, .size = member.range.size - length};
  } else if (member.name.starts_with('/')) {
    const auto offset = parse_integer<std::size_t>(member.name.substr(1));
    if (!offset) {
      return std::nullopt;
    }
    member.name = first_line(BinaryRecord(long_names).text(*offset, longest_member_name));
  }
  if (member.name.ends_with('/')) {
    member.name.pop_back();
  }
  if (member.name.starts_with("__.SYMDEF")) {
    return std::nullopt;
  }
  return member;
}

}  // namespace

Result<void> visit_archive(const SeekableBytes& archive, const MemberVisitor& visit) {
  std::string long_names;
  for (std::uint64_t offset = archive_magic.size(); offset < archive.size();) {
    const auto header = read_member_header(archive, offset);
    if (!header) {
      return failure(header.error());
    }
    const ByteRange range = header->range;
    offset = range.offset + range.size + (range.size % 2);
    if (header->name == "//") {
      long_names =
          archive.read_at(range.offset, std::min(range.size, largest_long_name_table)).value_or("");
    } else if (const auto member = with_full_name(*header, archive, long_names)) {
      if (auto visited = visit(member->name, SlicedBytes(archive, member->range)); !visited) {
        return visited;
      }
    }
  }
  return {};
}

}  // namespace cuready::inspect
