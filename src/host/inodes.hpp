#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/host.hpp"

// What a file has besides its name and its bytes. Only this machine tells of it.
namespace cuready {

struct Inode {
  /// It stays the same when the file is renamed, and all of a file's hard links share it.
  std::string id;
  std::uint32_t links = 1;
  /// The permission bits, or on Windows the attributes.
  std::uint32_t mode = 0;
  std::uint32_t owner = 0;
  std::uint32_t group = 0;
  /// The extended attributes by name. Linux keeps the access list among them.
  std::map<std::string, std::string> extended;
};

/// Follows a link. There is none for an absent file, or for a file on another machine.
std::optional<Inode> inode_of(const HostReader& host, const std::string& path);

/// Gives a file the mode of `model`, and its owner and extended attributes as far as we may.
Result<void> copy_attributes(Host& host, const std::string& path, const Inode& model);

/// Makes `path`, which must be free, another name of the file `existing`.
Result<void> make_hard_link(Host& host, const std::string& path, const std::string& existing);

/// Gives files today's date, on any machine. No byte is rewritten, so no edit can be lost. A file
/// that is absent stays absent.
Result<void> touch_files(Host& host, const std::vector<std::string>& paths);

}  // namespace cuready
