#include <fmt/format.h>

#include <random>
#include <tuple>
#include <vector>

#include "host/native/system.hpp"
#include "host/win32/api.hpp"
#include "util/path.hpp"

namespace cuready::native {
namespace {

using win32::api_path;
using win32::write_error;

class HeldLock final : public FileLock {
 public:
  explicit HeldLock(win32::Handle file) : file_(std::move(file)) {}
  /// Closing alone would release it only when the system gets round to it.
  ~HeldLock() override { ::UnlockFile(file_.get(), 0, 0, 1, 0); }

 private:
  win32::Handle file_;
};

Result<void> checked(bool succeeded, std::string_view action, std::string_view path) {
  if (!succeeded) {
    return failure(write_error(action, path));
  }
  return {};
}

/// Virus scanners and the search indexer hold a fresh file for a moment, and block its removal.
template <class Attempt>
bool patiently(const Attempt& attempt) {
  for (DWORD pause_ms = 2; attempt() == FALSE; pause_ms *= 2) {
    const DWORD error = ::GetLastError();
    if (pause_ms > 512 || (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION)) {
      return false;
    }
    ::Sleep(pause_ms);
  }
  return true;
}

bool has_attribute(DWORD attributes, DWORD wanted) {
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & wanted) != 0;
}

/// As on POSIX, a read-only file may be replaced or removed by whoever may change its directory.
/// If `change` fails, the file is read-only again.
template <class Change>
bool despite_read_only(const std::wstring& path, const Change& change) {
  const DWORD attributes = ::GetFileAttributesW(path.c_str());
  if (!has_attribute(attributes, FILE_ATTRIBUTE_READONLY)) {
    return patiently(change);
  }
  ::SetFileAttributesW(path.c_str(), attributes & ~DWORD{FILE_ATTRIBUTE_READONLY});
  if (patiently(change)) {
    return true;
  }
  const DWORD error = ::GetLastError();
  ::SetFileAttributesW(path.c_str(), attributes);
  ::SetLastError(error);
  return false;
}

bool move_over(const std::wstring& from, const std::wstring& to) {
  return despite_read_only(to, [&] {
    return ::MoveFileExW(from.c_str(), to.c_str(),
                         MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
  });
}

/// A new file with the access list and the attributes of the one that it will replace, if any.
win32::Handle create_like(const std::wstring& draft, const std::wstring& replaced) {
  DWORD size = 0;
  ::GetFileSecurityW(replaced.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<char> descriptor(size);
  SECURITY_ATTRIBUTES security{sizeof security, descriptor.data(), FALSE};
  const bool has_list = size > 0 && ::GetFileSecurityW(replaced.c_str(), DACL_SECURITY_INFORMATION,
                                                       descriptor.data(), size, &size) != FALSE;
  constexpr DWORD kept = FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM;
  const DWORD attributes = ::GetFileAttributesW(replaced.c_str());
  return win32::Handle(::CreateFileW(
      draft.c_str(), GENERIC_WRITE, 0, has_list ? &security : nullptr, CREATE_NEW,
      has_attribute(attributes, kept) ? attributes & kept : FILE_ATTRIBUTE_NORMAL, nullptr));
}

std::string random_suffix() {
  return fmt::format("{:08x}", std::random_device()());
}

}  // namespace

Result<void> write_file(const std::string& path, std::string_view bytes, bool /*executable*/) {
  const auto existing = stat_file(path);
  if (existing && existing->kind == FileKind::other) {
    const win32::Handle device = win32::open_shared(path, GENERIC_WRITE);
    return checked(device && win32::write_all(device.get(), bytes), "write", path);
  }
  const std::string target = existing ? existing->real_path : path::from_windows(path);
  const std::string directory = path::parent(target);
  if (auto made = make_directories(directory); !made) {
    return made;
  }
  const std::string draft = path::join(directory, fmt::format(".cuready-{}.tmp", random_suffix()));
  win32::Handle file = create_like(api_path(draft), api_path(target));
  const bool is_whole =
      file && win32::write_all(file.get(), bytes) && ::FlushFileBuffers(file.get()) != FALSE;
  file.close();
  auto written = checked(is_whole && move_over(api_path(draft), api_path(target)), "write", path);
  if (!written) {
    std::ignore = remove(draft);
  }
  return written;
}

Result<void> make_directories(const std::string& path) {
  const std::wstring wide = api_path(path);
  const auto is_directory = [&] {
    return has_attribute(::GetFileAttributesW(wide.c_str()), FILE_ATTRIBUTE_DIRECTORY);
  };
  if (path.empty() || is_directory()) {
    return {};
  }
  // A drive that does not exist is its own parent.
  if (const std::string parent = path::parent(path::from_windows(path));
      parent.size() < path.size()) {
    if (auto made = make_directories(parent); !made) {
      return made;
    }
  }
  const bool is_made = ::CreateDirectoryW(wide.c_str(), nullptr) != FALSE;
  auto made = checked(is_made, "create the directory", path);
  return is_directory() ? Result<void>() : made;
}

Result<std::string> make_unique_directory(const std::string& prefix) {
  if (const auto made = make_directories(path::parent(prefix)); !made) {
    return failure(made.error());
  }
  // It is as private as its parent, which is in the user's profile.
  while (true) {
    std::string name = prefix + random_suffix();
    if (::CreateDirectoryW(api_path(name).c_str(), nullptr) != FALSE) {
      return name;
    }
    if (::GetLastError() != ERROR_ALREADY_EXISTS) {
      return failure(write_error("create a directory in", path::parent(prefix)));
    }
  }
}

Result<void> make_link(const std::string& path, const std::string& target) {
  constexpr DWORD in_developer_mode = 0x2;  // SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE
  const auto pointee = stat_file(path::join(path::parent(path), target));
  const bool to_directory = pointee && pointee->kind == FileKind::directory;
  const std::wstring wide_target = win32::to_wide(path::to_windows(target));
  const DWORD flags = in_developer_mode | (to_directory ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0);
  return checked(::CreateSymbolicLinkW(api_path(path).c_str(), wide_target.c_str(), flags) != 0,
                 "create the link", path);
}

Result<void> rename(const std::string& from, const std::string& to) {
  const std::wstring source = api_path(from);
  const std::wstring target = api_path(to);
  // MoveFileEx replaces no directory, however empty.
  if (source != target &&
      has_attribute(::GetFileAttributesW(source.c_str()), FILE_ATTRIBUTE_DIRECTORY)) {
    ::RemoveDirectoryW(target.c_str());
  }
  return checked(move_over(source, target), "rename " + from + " to", to);
}

Result<void> remove(const std::string& path) {
  const std::wstring wide = api_path(path);
  const bool is_directory =
      has_attribute(::GetFileAttributesW(wide.c_str()), FILE_ATTRIBUTE_DIRECTORY);
  const bool is_removed = despite_read_only(wide, [&] {
    return is_directory ? ::RemoveDirectoryW(wide.c_str()) : ::DeleteFileW(wide.c_str());
  });
  return checked(is_removed || win32::means_absent(::GetLastError()), "remove", path);
}

Result<void> remove_tree(const std::string& path) {
  if (const auto file = stat_file(path);
      file && file->kind == FileKind::directory && !file->is_link) {
    for (const std::string& name : names_in(path).value_or(std::vector<std::string>())) {
      if (auto removed = remove_tree(path::join(path, name)); !removed) {
        return removed;
      }
    }
  }
  return remove(path);
}

Result<std::unique_ptr<FileLock>> lock(const std::string& path, Waiting waiting) {
  if (const auto made = make_directories(path::parent(path)); !made) {
    return failure(made.error());
  }
  win32::Handle file = win32::open_shared(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
  const DWORD flags =
      LOCKFILE_EXCLUSIVE_LOCK | (waiting == Waiting::wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
  OVERLAPPED from_start{};
  if (file && ::LockFileEx(file.get(), flags, 0, 1, 0, &from_start) != FALSE) {
    return std::make_unique<HeldLock>(std::move(file));
  }
  if (file && ::GetLastError() == ERROR_LOCK_VIOLATION) {
    return nullptr;
  }
  return failure(write_error("lock", path));
}

}  // namespace cuready::native
