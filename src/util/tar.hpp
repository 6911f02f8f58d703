#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Writing a tar archive in GNU's format, in which names have any length.
namespace cuready {

enum class TarKind : char { file = '0', link = '2', directory = '5' };

struct TarMember {
  std::string_view path;
  TarKind kind = TarKind::file;
  /// Below 8 GiB.
  std::uint64_t size = 0;
  bool executable = false;
  std::string_view link_target;
};

/// What precedes a member's bytes. It has no owner and no date.
std::string tar_header(const TarMember& member);
/// What follows `size` of them.
std::string tar_padding(std::uint64_t size);
/// What follows the last member.
std::string tar_end();

}  // namespace cuready
