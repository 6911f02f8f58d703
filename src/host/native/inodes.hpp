#pragma once

#include <optional>
#include <string>

#include "host/inodes.hpp"

// host/posix/ and host/win32/ each define these. host/inodes.hpp has their contracts.
namespace cuready::native {

std::optional<Inode> read_inode(const std::string& path);
Result<void> copy_attributes(const std::string& path, const Inode& model);
Result<void> make_hard_link(const std::string& path, const std::string& existing);
Result<void> touch(const std::string& path);

}  // namespace cuready::native
