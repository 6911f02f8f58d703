#include "util/tar.hpp"

#include <fmt/format.h>

namespace cuready {
namespace {

constexpr std::size_t tar_block_size = 512;
constexpr std::size_t tar_name_size = 100;

struct TarFields {
  std::string_view name;
  char type = '0';
  std::uint64_t size = 0;
  unsigned mode = 0;
  std::string_view link;
};

std::string tar_block(const TarFields& fields) {
  std::string block(tar_block_size, '\0');
  const auto put = [&](std::size_t offset, std::string_view text) {
    block.replace(offset, text.size(), text);
  };
  put(0, fields.name.substr(0, tar_name_size));
  put(100, fmt::format("{:07o}", fields.mode));
  put(108, "0000000");  // The owner,
  put(116, "0000000");  // and the group.
  put(124, fmt::format("{:011o}", fields.size));
  put(136, "00000000000");  // The date.
  put(148, "        ");     // The checksum counts itself as spaces.
  block[156] = fields.type;
  put(157, fields.link.substr(0, tar_name_size));
  put(257, "ustar  ");
  unsigned checksum = 0;
  for (const char byte : block) {
    checksum += static_cast<unsigned char>(byte);
  }
  put(148, fmt::format("{:06o}", checksum) + '\0');
  return block;
}

/// A name that does not fit its field goes before it, as a member of its own.
std::string tar_long_name(std::string_view name, char type) {
  if (name.size() < tar_name_size) {
    return "";
  }
  const std::size_t size = name.size() + 1;
  return tar_block({.name = "././@LongLink", .type = type, .size = size}).append(name) + '\0' +
         tar_padding(size);
}

}  // namespace

std::string tar_header(const TarMember& member) {
  const bool is_plain = member.kind == TarKind::file && !member.executable;
  return tar_long_name(member.link_target, 'K') + tar_long_name(member.path, 'L') +
         tar_block({.name = member.path,
                    .type = static_cast<char>(member.kind),
                    .size = member.size,
                    .mode = is_plain ? 0644U : 0755U,
                    .link = member.link_target});
}

std::string tar_padding(std::uint64_t size) {
  return std::string((tar_block_size - (size % tar_block_size)) % tar_block_size, '\0');
}

std::string tar_end() {
  return std::string(2 * tar_block_size, '\0');
}

}  // namespace cuready
