#include "binaries/samples.hpp"

#include <zlib.h>

#include "binaries/read.hpp"
#include "support/locations.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"

namespace cuready::test {
namespace {

const Bytef* zlib_bytes(const std::string& bytes) {
  return reinterpret_cast<const Bytef*>(bytes.data());
}

/// zlib's format is deflate between a header of two bytes and a checksum of four.
std::string raw_deflate(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size, zlib_bytes(bytes), bytes.size(),
            Z_BEST_SPEED);
  return packed.substr(2, size - 6);
}

std::string zip_ending(std::size_t count, std::size_t size, std::size_t offset, bool is_wide) {
  std::string bytes;
  if (is_wide) {
    bytes = "PK\x06\x06" + little_endian(44, 8) + std::string(12, '\0') + little_endian(count, 8) +
            little_endian(count, 8) + little_endian(size, 8) + little_endian(offset, 8);
    bytes +=
        "PK\x06\x07" + little_endian(0, 4) + little_endian(offset + size, 8) + little_endian(1, 4);
  }
  return bytes + "PK\x05\x06" + little_endian(0, 4) + little_endian(count, 2) +
         little_endian(count, 2) + little_endian(is_wide ? ~0U : size, 4) +
         little_endian(is_wide ? ~0U : offset, 4) + little_endian(7, 2) + "comment";
}

}  // namespace

std::string binary_fixture(std::string_view name) {
  return read_text(source_path("tests/binaries/fixtures/" + std::string(name)));
}

Result<inspect::Contents> read_bytes(std::string bytes) {
  return inspect::read_contents(StringBytes(std::move(bytes)));
}

inspect::Binary read_fixture(std::string_view name) {
  return required(read_bytes(binary_fixture(name))).binaries.at(0);
}

std::string little_endian(std::uint64_t value, std::size_t width) {
  std::string bytes;
  for (; bytes.size() < width; value >>= 8U) {
    bytes += static_cast<char>(value & 0xFFU);
  }
  return bytes;
}

std::string make_zip(const std::vector<ZipInput>& members, ZipFlavour flavour) {
  const bool is_wide = flavour == ZipFlavour::zip64;
  const auto narrow = [&](std::size_t value) { return little_endian(is_wide ? ~0U : value, 4); };
  std::string body;
  std::string directory;
  for (const ZipInput& member : members) {
    const std::string packed = member.deflated ? raw_deflate(member.bytes) : member.bytes;
    const uLong crc = crc32_z(0, zlib_bytes(member.bytes), member.bytes.size());
    const std::string extra =
        !is_wide
            ? ""
            : little_endian(1, 2) + little_endian(24, 2) + little_endian(member.bytes.size(), 8) +
                  little_endian(packed.size(), 8) + little_endian(body.size(), 8);
    const std::string shared = little_endian(20, 4) + little_endian(member.deflated ? 8 : 0, 2) +
                               little_endian(0, 4) + little_endian(crc, 4) + narrow(packed.size()) +
                               narrow(member.bytes.size()) + little_endian(member.name.size(), 2) +
                               little_endian(extra.size(), 2);
    directory += "PK\x01\x02" + little_endian(20, 2) + shared + std::string(10, '\0') +
                 narrow(body.size()) + member.name + extra;
    body += "PK\x03\x04" + shared + member.name + extra + packed;
  }
  return body + directory + zip_ending(members.size(), directory.size(), body.size(), is_wide);
}

}  // namespace cuready::test
