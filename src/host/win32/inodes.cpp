#include "host/native/inodes.hpp"

#include <fmt/format.h>

#include "host/win32/api.hpp"

namespace cuready::native {

std::optional<Inode> read_inode(const std::string& path) {
  const win32::Handle file = win32::open_shared(path, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION about{};
  if (!file || ::GetFileInformationByHandle(file.get(), &about) == FALSE) {
    return std::nullopt;
  }
  constexpr DWORD kept = FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM;
  return Inode{.id = fmt::format("{:x}{:08x} on {:x}", about.nFileIndexHigh, about.nFileIndexLow,
                                 about.dwVolumeSerialNumber),
               .links = static_cast<std::uint32_t>(about.nNumberOfLinks),
               .mode = static_cast<std::uint32_t>(about.dwFileAttributes & kept)};
}

Result<void> copy_attributes(const std::string& path, const Inode& model) {
  if (model.mode != 0 && ::SetFileAttributesW(win32::api_path(path).c_str(), model.mode) == FALSE) {
    return failure(win32::write_error("set the attributes of", path));
  }
  return {};
}

Result<void> make_hard_link(const std::string& path, const std::string& existing) {
  if (::CreateHardLinkW(win32::api_path(path).c_str(), win32::api_path(existing).c_str(),
                        nullptr) == FALSE) {
    return failure(win32::write_error("create the link", path));
  }
  return {};
}

Result<void> touch(const std::string& path) {
  const win32::Handle file = win32::open_shared(path, FILE_WRITE_ATTRIBUTES);
  FILETIME now{};
  ::GetSystemTimeAsFileTime(&now);
  if (file ? ::SetFileTime(file.get(), nullptr, nullptr, &now) == FALSE
           : !win32::means_absent(::GetLastError())) {
    return failure(win32::write_error("set the date of", path));
  }
  return {};
}

}  // namespace cuready::native
