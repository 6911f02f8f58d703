#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>

#include "host/native/system.hpp"
#include "host/posix/descriptor.hpp"
#include "util/text.hpp"

namespace cuready::native {
namespace {

using posix::Descriptor;
using posix::read_error;

struct RegularFile {
  Descriptor descriptor;
  std::uint64_t size = 0;
};

/// O_NONBLOCK keeps a named pipe without a writer from hanging the open.
Result<RegularFile> open_regular(const std::string& path) {
  Descriptor descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!descriptor || ::fstat(descriptor.get(), &status) != 0) {
    return failure(read_error("read", path));
  }
  if (!S_ISREG(status.st_mode)) {
    return failure(ErrorKind::unreadable,
                   fmt::format("cannot read {}: it is {}", path,
                               S_ISDIR(status.st_mode) ? "a directory" : "not a regular file"));
  }
  return RegularFile{.descriptor = std::move(descriptor),
                     .size = static_cast<std::uint64_t>(status.st_size)};
}

class FileStream final : public ByteStream {
 public:
  FileStream(Descriptor descriptor, std::string path)
      : descriptor_(std::move(descriptor)), path_(std::move(path)) {}

  Result<std::size_t> read(std::span<char> buffer) override {
    return posix::read_some(descriptor_.get(), buffer, path_);
  }

 private:
  Descriptor descriptor_;
  std::string path_;
};

class FileBytes final : public SeekableBytes {
 public:
  FileBytes(RegularFile file, std::string path) : file_(std::move(file)), path_(std::move(path)) {}

  [[nodiscard]] std::uint64_t size() const override { return file_.size; }

 private:
  [[nodiscard]] Result<std::string> read_range(std::uint64_t offset,
                                               std::size_t count) const override {
    std::string bytes(count, '\0');
    for (std::size_t done = 0; done < count;) {
      const ssize_t got = ::pread(file_.descriptor.get(), &bytes[done], count - done,
                                  static_cast<off_t>(offset + done));
      if (got < 0) {
        return failure(read_error("read", path_));
      }
      if (got == 0) {
        return failure(ErrorKind::unreadable, path_ + " shrank while it was being read");
      }
      done += static_cast<std::size_t>(got);
    }
    return bytes;
  }

  RegularFile file_;
  std::string path_;
};

struct DirectoryCloser {
  void operator()(DIR* directory) const { ::closedir(directory); }
};

}  // namespace

StatFile::Answer stat_file(const std::string& path) {
  struct stat link{};
  struct stat status{};
  if (::lstat(path.c_str(), &link) != 0 || ::stat(path.c_str(), &status) != 0) {
    return failure(read_error("find", path));
  }
  // A wrong clock can date a file beyond what nanoseconds can count.
  constexpr std::int64_t farthest = 9'000'000'000;
  std::array<char, PATH_MAX> resolved{};
  const FileKind not_regular = S_ISDIR(status.st_mode) ? FileKind::directory : FileKind::other;
  return FileInfo{
      .path = path,
      .real_path = ::realpath(path.c_str(), resolved.data()) != nullptr ? resolved.data() : path,
      .kind = S_ISREG(status.st_mode) ? FileKind::regular : not_regular,
      .is_link = S_ISLNK(link.st_mode),
      .size = static_cast<std::uint64_t>(status.st_size),
      .modified = std::chrono::seconds(
                      std::clamp<std::int64_t>(status.st_mtim.tv_sec, -farthest, farthest)) +
                  std::chrono::nanoseconds(status.st_mtim.tv_nsec),
      .readable = ::access(path.c_str(), R_OK) == 0,
      .writable = ::access(path.c_str(), W_OK) == 0,
      .executable = S_ISREG(status.st_mode) && ::access(path.c_str(), X_OK) == 0,
  };
}

Result<std::vector<std::string>> names_in(const std::string& directory) {
  const std::unique_ptr<DIR, DirectoryCloser> stream(::opendir(directory.c_str()));
  if (!stream) {
    return failure(read_error("list", directory));
  }
  std::vector<std::string> names;
  while (const dirent* entry = ::readdir(stream.get())) {
    const std::string_view name = static_cast<const char*>(entry->d_name);
    if (name != "." && name != "..") {
      names.emplace_back(name);
    }
  }
  return names;
}

bool name_matches(std::string_view pattern, std::string_view name) {
  return matches_wildcard(pattern, name);
}

Result<RegularStream> open_regular_stream(const std::string& path) {
  auto file = open_regular(path);
  if (!file) {
    return failure(file.error());
  }
  return RegularStream{.bytes = std::make_unique<FileStream>(std::move(file->descriptor), path),
                       .size = file->size};
}

Result<std::unique_ptr<ByteStream>> open_stream(const std::string& path) {
  Descriptor descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!descriptor) {
    return failure(read_error("read", path));
  }
  return std::make_unique<FileStream>(std::move(descriptor), path);
}

Result<std::unique_ptr<SeekableBytes>> open_seekable(const std::string& path) {
  auto file = open_regular(path);
  if (!file) {
    return failure(file.error());
  }
  return std::make_unique<FileBytes>(std::move(*file), path);
}

}  // namespace cuready::native
