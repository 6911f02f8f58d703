#include "util/zip_writer.hpp"

#include <zlib.h>

#include <cstdint>

// The format is PKWARE's APPNOTE.TXT, section 4.3.
namespace cuready {
namespace {

std::string little_endian(std::uint64_t value, std::size_t width) {
  std::string bytes;
  for (std::size_t place = 0; place < width; ++place) {
    bytes += static_cast<char>((value >> (8 * place)) & 0xFFU);
  }
  return bytes;
}

/// The fields that a member's header and its entry in the directory share.
std::string member_fields(const ZipEntry& entry) {
  constexpr int version_needed = 20;
  constexpr int first_of_january_1980 = 0x21;
  const auto crc =
      crc32_z(0, reinterpret_cast<const Bytef*>(entry.bytes.data()), entry.bytes.size());
  const std::string size = little_endian(entry.bytes.size(), 4);
  const std::string no_flags_method_or_time(6, '\0');
  return little_endian(version_needed, 2) + no_flags_method_or_time +
         little_endian(first_of_january_1980, 2) + little_endian(crc, 4) + size + size +
         little_endian(entry.name.size(), 2) + little_endian(0, 2);
}

}  // namespace

std::string make_zip(std::span<const ZipEntry> entries) {
  constexpr int made_by = 20;
  const std::string no_comment_disk_or_attributes(10, '\0');
  std::string members;
  std::string directory;
  for (const ZipEntry& entry : entries) {
    const std::string fields = member_fields(entry);
    directory.append("PK\x01\x02").append(little_endian(made_by, 2)).append(fields);
    directory.append(no_comment_disk_or_attributes).append(little_endian(members.size(), 4));
    directory.append(entry.name);
    members.append("PK\x03\x04").append(fields).append(entry.name).append(entry.bytes);
  }
  const std::string count = little_endian(entries.size(), 2);
  return members + directory + "PK\x05\x06" + little_endian(0, 4) + count + count +
         little_endian(directory.size(), 4) + little_endian(members.size(), 4) +
         little_endian(0, 2);
}

}  // namespace cuready
