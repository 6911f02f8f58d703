#include "host/native/inodes.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <tuple>

#include "host/posix/descriptor.hpp"
#include "util/text.hpp"

namespace cuready::native {
namespace {

/// `fill(buffer, size)` is a call that gives the size it needs when it is given none.
template <class Fill>
std::string attribute_bytes(const Fill& fill) {
  std::string bytes(static_cast<std::size_t>(std::max<ssize_t>(fill(nullptr, 0), 0)), '\0');
  if (!bytes.empty()) {
    bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(fill(bytes.data(), bytes.size()), 0)));
  }
  return bytes;
}

/// The rest of `security.` vouches for the bytes, and must not outlive them.
bool outlives_an_edit(std::string_view attribute) {
  return !attribute.empty() &&
         (!attribute.starts_with("security.") || attribute == "security.selinux");
}

std::map<std::string, std::string> extended_attributes(const char* path) {
  std::map<std::string, std::string> attributes;
  const std::string names = attribute_bytes(
      [&](char* buffer, std::size_t size) { return ::listxattr(path, buffer, size); });
  for (const std::string_view listed : split(names, '\0')) {
    if (const std::string name(listed); outlives_an_edit(name)) {
      attributes[name] = attribute_bytes([&](char* buffer, std::size_t size) {
        return ::getxattr(path, name.c_str(), buffer, size);
      });
    }
  }
  return attributes;
}

/// A number alone is soon given to another file, and a device's can change at a restart, so the
/// time of birth is better where the file system keeps it.
std::string inode_id([[maybe_unused]] const char* path, const struct stat& status) {
#ifdef STATX_BTIME
  struct statx more{};
  if (::statx(AT_FDCWD, path, 0, STATX_BTIME, &more) == 0 && (more.stx_mask & STATX_BTIME) != 0) {
    return fmt::format("{} born {}.{:09}", status.st_ino, more.stx_btime.tv_sec,
                       more.stx_btime.tv_nsec);
  }
#endif
  return fmt::format("{} on {}", status.st_ino, status.st_dev);
}

}  // namespace

std::optional<Inode> read_inode(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) {
    return std::nullopt;
  }
  return Inode{.id = inode_id(path.c_str(), status),
               .links = static_cast<std::uint32_t>(status.st_nlink),
               .mode = status.st_mode & ALLPERMS,
               .owner = status.st_uid,
               .group = status.st_gid,
               .extended = extended_attributes(path.c_str())};
}

Result<void> copy_attributes(const std::string& path, const Inode& model) {
  if (::chown(path.c_str(), model.owner, model.group) != 0) {
    std::ignore = ::chown(path.c_str(), static_cast<uid_t>(-1), model.group);
  }
  // A new file inherits its directory's default access list, which the model may not have.
  ::removexattr(path.c_str(), "system.posix_acl_access");
  // An access list can take away the right to set the others, so it goes last.
  for (const bool is_list : {false, true}) {
    for (const auto& [name, value] : model.extended) {
      if (name.starts_with("system.") == is_list) {
        ::setxattr(path.c_str(), name.c_str(), value.data(), value.size(), 0);
      }
    }
  }
  if (::chmod(path.c_str(), model.mode) != 0) {
    return failure(posix::write_error("set the mode of", path));
  }
  return {};
}

Result<void> make_hard_link(const std::string& path, const std::string& existing) {
  if (::linkat(AT_FDCWD, existing.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    return failure(posix::write_error("create the link", path));
  }
  return {};
}

Result<void> touch(const std::string& path) {
  if (::utimensat(AT_FDCWD, path.c_str(), nullptr, 0) != 0 && errno != ENOENT) {
    return failure(posix::write_error("set the date of", path));
  }
  return {};
}

}  // namespace cuready::native
