#include <fcntl.h>
#include <fmt/format.h>
#include <ftw.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>

#include "host/native/inodes.hpp"
#include "host/native/system.hpp"
#include "host/posix/descriptor.hpp"
#include "util/path.hpp"

namespace cuready::native {
namespace {

using posix::Descriptor;
using posix::write_all;
using posix::write_error;

class HeldLock final : public FileLock {
 public:
  explicit HeldLock(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}

 private:
  Descriptor descriptor_;
};

Result<void> checked(bool succeeded, std::string_view action, std::string_view path) {
  if (!succeeded) {
    return failure(write_error(action, path));
  }
  return {};
}

/// Where the chain of links that starts at `path` ends, which may be at no file yet.
std::string end_of_links(std::string path) {
  constexpr int most_links = 40;
  std::array<char, PATH_MAX> target{};
  for (int links = 0; links < most_links; ++links) {
    const ssize_t size = ::readlink(path.c_str(), target.data(), target.size());
    if (size <= 0) {
      break;
    }
    path = path::join(path::parent(path), {target.data(), static_cast<std::size_t>(size)});
  }
  return path;
}

}  // namespace

Result<void> write_file(const std::string& path, std::string_view bytes, bool executable) {
  const auto existing = stat_file(path);
  if (existing && existing->kind == FileKind::other) {
    // Renaming over /dev/stdout or a pipe would replace it rather than feed it.
    const Descriptor device(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    return checked(device && write_all(device.get(), bytes), "write", path);
  }
  const std::string target = existing ? existing->real_path : end_of_links(path);
  const std::string directory = path::parent(target);
  if (auto made = make_directories(directory); !made) {
    return made;
  }
  const std::string draft = path::join(directory, fmt::format(".cuready-{}.tmp", ::getpid()));
  ::unlink(draft.c_str());
  const auto replaced = read_inode(target);
  const mode_t new_mode = executable ? ACCESSPERMS : DEFFILEMODE;
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                               replaced ? S_IRUSR | S_IWUSR : new_mode));
  auto written =
      checked(file && write_all(file.get(), bytes) &&
                  (!replaced || native::copy_attributes(draft, *replaced)) &&
                  ::fdatasync(file.get()) == 0 && std::rename(draft.c_str(), target.c_str()) == 0,
              "write", path);
  if (!written) {
    ::unlink(draft.c_str());
  }
  return written;
}

Result<void> make_directories(const std::string& path) {
  const auto is_directory = [&] {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
  };
  if (path.empty() || is_directory()) {
    return {};
  }
  if (auto made = make_directories(path::parent(path)); !made) {
    return made;
  }
  return checked(::mkdir(path.c_str(), ACCESSPERMS) == 0 || (errno == EEXIST && is_directory()),
                 "create the directory", path);
}

Result<std::string> make_unique_directory(const std::string& prefix) {
  if (const auto made = make_directories(path::parent(prefix)); !made) {
    return failure(made.error());
  }
  std::string name = prefix + "XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) {
    return failure(write_error("create a directory in", path::parent(prefix)));
  }
  return name;
}

Result<void> make_link(const std::string& path, const std::string& target) {
  return checked(::symlink(target.c_str(), path.c_str()) == 0, "create the link", path);
}

Result<void> rename(const std::string& from, const std::string& to) {
  return checked(std::rename(from.c_str(), to.c_str()) == 0, "rename " + from + " to", to);
}

Result<void> remove(const std::string& path) {
  return checked(std::remove(path.c_str()) == 0 || errno == ENOENT, "remove", path);
}

Result<void> remove_tree(const std::string& path) {
  const auto remove_one = [](const char* name, const struct stat*, int, FTW*) {
    return std::remove(name);
  };
  constexpr int open_directories = 32;
  return checked(::nftw(path.c_str(), remove_one, open_directories, FTW_DEPTH | FTW_PHYS) == 0 ||
                     errno == ENOENT,
                 "remove", path);
}

Result<std::unique_ptr<FileLock>> lock(const std::string& path, Waiting waiting) {
  if (const auto made = make_directories(path::parent(path)); !made) {
    return failure(made.error());
  }
  Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE));
  if (file && ::flock(file.get(), waiting == Waiting::wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0) {
    return std::make_unique<HeldLock>(std::move(file));
  }
  if (file && errno == EWOULDBLOCK) {
    return nullptr;
  }
  return failure(write_error("lock", path));
}

}  // namespace cuready::native
