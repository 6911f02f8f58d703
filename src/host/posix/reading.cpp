#include "host/posix/reading.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>

#include "host/posix/descriptor.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::posix {
namespace {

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
    return read_some(descriptor_.get(), buffer, path_);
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

/// The paths under `directory` that one name of a pattern can stand for.
std::vector<std::string> expand_name(const std::string& directory, std::string_view pattern) {
  if (!contains(pattern, "*")) {
    return {path::join(directory, pattern)};
  }
  std::vector<std::string> paths;
  for (const std::string& name : names_in(directory).value_or(std::vector<std::string>())) {
    if (matches_wildcard(pattern, name)) {
      paths.push_back(path::join(directory, name));
    }
  }
  return paths;
}

std::vector<FileInfo> sorted_by_path(std::vector<FileInfo> files) {
  std::ranges::sort(files, {}, &FileInfo::path);
  return files;
}

}  // namespace

ReadFile::Answer read_file(const ReadFile& question) {
  const auto file = open_regular(question.path);
  if (!file) {
    return failure(file.error());
  }
  // Files in /proc state no size, so the limit is also checked while reading.
  std::string bytes;
  std::array<char, 1U << 16U> buffer{};
  while (std::max<std::uint64_t>(file->size, bytes.size()) <= question.limit) {
    const auto count = read_some(file->descriptor.get(), buffer, question.path);
    if (!count) {
      return failure(count.error());
    }
    if (*count == 0) {
      return bytes;
    }
    bytes.append(buffer.data(), *count);
  }
  return failure(ErrorKind::unreadable, fmt::format("cannot read {}: it is larger than {}",
                                                    question.path, format_bytes(question.limit)));
}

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

FindFiles::Answer find_files(const FindFiles& question) {
  std::vector<std::string> paths = {question.directory};
  for (const std::string_view pattern : split(question.pattern, '/')) {
    for (const std::string& directory : std::exchange(paths, {})) {
      std::ranges::move(expand_name(directory, pattern), std::back_inserter(paths));
    }
  }
  std::vector<FileInfo> files;
  for (const std::string& path : paths) {
    if (auto file = stat_file(path)) {
      files.push_back(std::move(*file));
    }
  }
  return sorted_by_path(std::move(files));
}

ListTree::Answer list_tree(const ListTree& question) {
  if (const auto names = names_in(question.root); !names) {
    return failure(names.error());
  }
  std::vector<FileInfo> files;
  std::vector<std::string> pending = {question.root};
  while (!pending.empty()) {
    const std::string directory = std::move(pending.back());
    pending.pop_back();
    for (const std::string& path : expand_name(directory, "*")) {
      auto file = stat_file(path);
      const auto is_skipped = [&](const std::string& pattern) {
        return matches_wildcard(pattern, path::file_name(path));
      };
      if (file && (file->kind != FileKind::directory || file->is_link)) {
        files.push_back(std::move(*file));
      } else if (file && std::ranges::none_of(question.skipped, is_skipped)) {
        pending.push_back(path);
      }
    }
    if (files.size() > question.limit) {
      return failure(ErrorKind::unreadable,
                     fmt::format("{} holds more than {} files", question.root, question.limit));
    }
  }
  return sorted_by_path(std::move(files));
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

}  // namespace cuready::posix
