#include <fmt/format.h>

#include "host/native/system.hpp"
#include "host/win32/api.hpp"

namespace cuready::native {
namespace {

struct RegularFile {
  win32::Handle handle;
  std::uint64_t size = 0;
};

Result<RegularFile> open_regular(const std::string& path) {
  win32::Handle handle = win32::open_shared(path, GENERIC_READ);
  if (!handle) {
    return failure(win32::read_error("read", path));
  }
  BY_HANDLE_FILE_INFORMATION status{};
  const bool is_on_disk = ::GetFileType(handle.get()) == FILE_TYPE_DISK &&
                          ::GetFileInformationByHandle(handle.get(), &status) != FALSE;
  if (!is_on_disk || (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    return failure(ErrorKind::unreadable,
                   fmt::format("cannot read {}: it is {}", path,
                               is_on_disk ? "a directory" : "not a regular file"));
  }
  return RegularFile{.handle = std::move(handle),
                     .size = (std::uint64_t{status.nFileSizeHigh} << 32U) | status.nFileSizeLow};
}

class FileStream final : public ByteStream {
 public:
  FileStream(win32::Handle handle, std::string path)
      : handle_(std::move(handle)), path_(std::move(path)) {}

  Result<std::size_t> read(std::span<char> buffer) override {
    return win32::read_some(handle_.get(), buffer, path_);
  }

 private:
  win32::Handle handle_;
  std::string path_;
};

class FileBytes final : public SeekableBytes {
 public:
  FileBytes(RegularFile file, std::string path) : file_(std::move(file)), path_(std::move(path)) {}

  [[nodiscard]] std::uint64_t size() const override { return file_.size; }

 private:
  [[nodiscard]] Result<std::string> read_range(std::uint64_t offset,
                                               std::size_t count) const override {
    const LARGE_INTEGER start{.QuadPart = static_cast<LONGLONG>(offset)};
    if (::SetFilePointerEx(file_.handle.get(), start, nullptr, FILE_BEGIN) == FALSE) {
      return failure(win32::read_error("read", path_));
    }
    std::string bytes(count, '\0');
    for (std::span<char> rest = bytes; !rest.empty();) {
      const auto got = win32::read_some(file_.handle.get(), rest, path_);
      if (!got) {
        return failure(got.error());
      }
      if (*got == 0) {
        return failure(ErrorKind::unreadable, path_ + " shrank while it was being read");
      }
      rest = rest.subspan(*got);
    }
    return bytes;
  }

  RegularFile file_;
  std::string path_;
};

}  // namespace

Result<RegularStream> open_regular_stream(const std::string& path) {
  auto file = open_regular(path);
  if (!file) {
    return failure(file.error());
  }
  return RegularStream{.bytes = std::make_unique<FileStream>(std::move(file->handle), path),
                       .size = file->size};
}

Result<std::unique_ptr<ByteStream>> open_stream(const std::string& path) {
  win32::Handle handle = win32::open_shared(path, GENERIC_READ);
  if (!handle) {
    return failure(win32::read_error("read", path));
  }
  return std::make_unique<FileStream>(std::move(handle), path);
}

Result<std::unique_ptr<SeekableBytes>> open_seekable(const std::string& path) {
  auto file = open_regular(path);
  if (!file) {
    return failure(file.error());
  }
  return std::make_unique<FileBytes>(std::move(*file), path);
}

}  // namespace cuready::native
