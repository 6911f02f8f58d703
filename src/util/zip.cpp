#include "util/zip.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "util/binary_record.hpp"
#include "util/byte_range.hpp"
#include "util/inflated_bytes.hpp"

// The format is PKWARE's APPNOTE.TXT, sections 4.3 and 4.5.3. minizip does not serve here: the
// 1.1 of Debian 12 misreads the zip64 fields that a large wheel has.
namespace cuready {
namespace {

/// A 32-bit field holds this where the real value is in a zip64 record.
constexpr std::uint64_t see_zip64 = 0xFFFFFFFF;
constexpr std::uint64_t largest_zip_directory = std::uint64_t{64} << 20U;

Result<ByteRange> read_zip64_end(const SeekableBytes& archive, std::uint64_t offset) {
  const auto bytes = archive.read_at(offset, 56);
  if (!bytes || !bytes->starts_with("PK\x06\x06")) {
    return malformed("its zip64 end record is missing");
  }
  const BinaryRecord end(*bytes);
  return ByteRange{.offset = end.u64(48), .size = end.u64(40)};
}

Result<ByteRange> locate_zip_directory(const SeekableBytes& archive) {
  constexpr std::size_t end_size = 22;
  constexpr std::size_t locator_size = 20;
  constexpr std::size_t longest_comment = 0xFFFF;
  const auto count =
      std::min<std::uint64_t>(archive.size(), locator_size + end_size + longest_comment);
  const auto tail = archive.read_at(archive.size() - count, count);
  if (!tail) {
    return failure(tail.error());
  }
  const std::size_t found =
      count < end_size ? std::string::npos : tail->rfind("PK\x05\x06", count - end_size);
  if (found == std::string::npos) {
    return malformed("the zip directory at its end is missing, as after an unfinished download");
  }
  if (found >= locator_size) {
    const BinaryRecord locator = BinaryRecord(*tail).at(found - locator_size);
    if (locator.bytes(0, 4) == "PK\x06\x07") {
      return read_zip64_end(archive, locator.u64(8));
    }
  }
  const BinaryRecord end = BinaryRecord(*tail).at(found);
  return ByteRange{.offset = end.u32(16), .size = end.u32(12)};
}

void widen_from_extra_fields(std::string_view extras, ZipMember& member) {
  for (std::size_t offset = 0; offset + 4 <= extras.size();) {
    const BinaryRecord field = BinaryRecord(extras).at(offset);
    if (field.u16(0) == 1) {
      std::size_t next = 4;
      for (std::uint64_t* value : {&member.size, &member.packed_size, &member.header_offset}) {
        if (*value == see_zip64) {
          *value = field.u64(next);
          next += 8;
        }
      }
      return;
    }
    offset += 4 + field.u16(2);
  }
}

constexpr std::size_t zip_entry_size = 46;

ZipMember zip_member_from(const BinaryRecord& entry) {
  ZipMember member{.name = std::string(entry.bytes(zip_entry_size, entry.u16(28))),
                   .size = entry.u32(24),
                   .packed_size = entry.u32(20),
                   .header_offset = entry.u32(42),
                   .crc = static_cast<std::uint32_t>(entry.u32(16)),
                   .method = static_cast<std::uint16_t>(entry.u16(10)),
                   .encrypted = (entry.u16(8) & 1U) != 0};
  widen_from_extra_fields(entry.bytes(zip_entry_size + entry.u16(28), entry.u16(30)), member);
  return member;
}

}  // namespace

Result<std::vector<ZipMember>> list_zip(const SeekableBytes& archive) {
  const auto place = locate_zip_directory(archive);
  if (!place) {
    return failure(place.error());
  }
  if (place->size > largest_zip_directory) {
    return malformed("its zip directory is larger than 64 MiB");
  }
  const auto directory = archive.read_at(place->offset, place->size);
  if (!directory) {
    return failure(directory.error());
  }
  std::vector<ZipMember> members;
  std::uint64_t unclaimed = archive.size();
  for (std::size_t offset = 0; offset < directory->size();) {
    const BinaryRecord entry = BinaryRecord(*directory).at(offset);
    offset += zip_entry_size + entry.u16(28) + entry.u16(30) + entry.u16(32);
    if (entry.bytes(0, 4) != "PK\x01\x02" || offset > directory->size()) {
      return malformed("its zip directory is damaged");
    }
    ZipMember member = zip_member_from(entry);
    if (member.packed_size > unclaimed) {
      return malformed("its members overlap or pass its end");
    }
    unclaimed -= member.packed_size;
    if (!member.name.ends_with('/')) {
      members.push_back(std::move(member));
    }
  }
  return members;
}

Result<std::unique_ptr<SeekableBytes>> open_zip_member(const SeekableBytes& archive,
                                                       const ZipMember& member) {
  constexpr std::uint16_t stored = 0;
  constexpr std::uint16_t deflated = 8;
  constexpr std::size_t header_size = 30;
  if (member.encrypted) {
    return failure(ErrorKind::unrecognised, "it is encrypted");
  }
  if (member.method != stored && member.method != deflated) {
    return failure(ErrorKind::unrecognised,
                   fmt::format("it is packed by zip method {}, not by deflate", member.method));
  }
  const auto bytes = archive.read_at(member.header_offset, header_size);
  if (!bytes || !bytes->starts_with("PK\x03\x04")) {
    return malformed("it is not where the zip directory says");
  }
  const BinaryRecord header(*bytes);
  const ByteRange packed{
      .offset = member.header_offset + header_size + header.u16(26) + header.u16(28),
      .size = member.packed_size};
  if (!packed.ends_by(archive.size())) {
    return malformed("it passes the end of the archive");
  }
  if (member.method == stored) {
    return std::make_unique<SlicedBytes>(archive, packed);
  }
  return open_inflated(archive, {.packed = packed, .size = member.size, .crc = member.crc});
}

}  // namespace cuready
