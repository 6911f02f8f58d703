// What Windows knows of a file: where it really is, and what this user may do with it.

#include <algorithm>
#include <array>
#include <vector>

#include "host/native/system.hpp"
#include "host/win32/api.hpp"
#include "host/win32/launch.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::native {
namespace {

std::chrono::nanoseconds since_epoch(const FILETIME& time) {
  using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
  constexpr std::chrono::seconds from_1601_to_1970(11'644'473'600);
  const Ticks ticks((std::int64_t{time.dwHighDateTime} << 32U) | time.dwLowDateTime);
  constexpr auto latest = std::chrono::duration_cast<Ticks>(std::chrono::nanoseconds::max());
  return std::clamp<Ticks>(ticks, from_1601_to_1970, latest + from_1601_to_1970) -
         from_1601_to_1970;
}

/// A symbolic link or a junction. OneDrive's files are reparse points too, and are no links.
bool is_name_surrogate(const std::wstring& path) {
  if ((::GetFileAttributesW(path.c_str()) & FILE_ATTRIBUTE_REPARSE_POINT) == 0) {
    return false;
  }
  WIN32_FIND_DATAW entry{};
  const HANDLE search = ::FindFirstFileW(path.c_str(), &entry);
  return search != INVALID_HANDLE_VALUE && ::FindClose(search) != FALSE &&
         IsReparseTagNameSurrogate(entry.dwReserved0);
}

/// AccessCheck takes only a token of this kind.
win32::Handle impersonation_token() {
  HANDLE own = nullptr;
  HANDLE copy = nullptr;
  ::OpenProcessToken(::GetCurrentProcess(), TOKEN_DUPLICATE | TOKEN_QUERY, &own);
  ::DuplicateToken(win32::Handle(own).get(), SecurityIdentification, &copy);
  return win32::Handle(copy);
}

/// By the file's access list: opening it to find out would wake virus scanners and cloud storage.
/// Where there is no list to read, as on FAT, all is allowed.
DWORD granted_access(const win32::Handle& file) {
  static const win32::Handle token = impersonation_token();
  constexpr DWORD parts =
      OWNER_SECURITY_INFORMATION | GROUP_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;
  DWORD size = 0;
  ::GetKernelObjectSecurity(file.get(), parts, nullptr, 0, &size);
  std::vector<char> descriptor(size);
  GENERIC_MAPPING mapping{FILE_GENERIC_READ, FILE_GENERIC_WRITE, FILE_GENERIC_EXECUTE,
                          FILE_ALL_ACCESS};
  std::array<PRIVILEGE_SET, 4> privileges{};
  DWORD privileges_size = sizeof privileges;
  DWORD granted = 0;
  BOOL any = FALSE;
  const bool is_known =
      size > 0 &&
      ::GetKernelObjectSecurity(file.get(), parts, descriptor.data(), size, &size) != FALSE &&
      ::AccessCheck(descriptor.data(), token.get(), MAXIMUM_ALLOWED, &mapping, privileges.data(),
                    &privileges_size, &granted, &any) != FALSE;
  return is_known ? granted : FILE_ALL_ACCESS;
}

/// Fills in `real_path` and the permissions.
void locate(const win32::Handle& handle, FileInfo& file) {
  const std::string given = path::from_windows(win32::to_utf8(win32::full_path(file.path)));
  const std::string real =
      path::from_windows(win32::to_utf8(win32::wide_text_from([&](wchar_t* buffer, DWORD size) {
        return ::GetFinalPathNameByHandleW(handle.get(), buffer, size, FILE_NAME_NORMALIZED);
      })));
  // A mapped drive keeps its letter, since cmd.exe cannot work in a directory without one.
  const bool on_network = real.starts_with("//");
  file.real_path = path::normalise(real.empty() || on_network ? given : real);
  // A server knows the user by another token than ours.
  const DWORD granted = on_network ? FILE_ALL_ACCESS : granted_access(handle);
  file.readable = (granted & FILE_READ_DATA) != 0;
  // For a directory, the same bit is FILE_ADD_FILE.
  file.writable = (granted & FILE_WRITE_DATA) != 0;
}

std::string in_upper_case(std::string_view name) {
  std::wstring wide = win32::to_wide(name);
  ::CharUpperBuffW(wide.data(), static_cast<DWORD>(wide.size()));
  return win32::to_utf8(wide);
}

}  // namespace

StatFile::Answer stat_file(const std::string& path) {
  win32::Handle handle = win32::open_shared(path, FILE_READ_ATTRIBUTES | READ_CONTROL);
  const bool is_denied = !handle && ::GetLastError() == ERROR_ACCESS_DENIED;
  if (is_denied) {
    handle = win32::open_shared(path, FILE_READ_ATTRIBUTES);
  }
  if (!handle) {
    return failure(win32::read_error("find", path));
  }
  FileInfo file{.path = path, .real_path = path, .kind = FileKind::other};
  BY_HANDLE_FILE_INFORMATION status{};
  if (::GetFileType(handle.get()) != FILE_TYPE_DISK ||
      ::GetFileInformationByHandle(handle.get(), &status) == FALSE) {
    return file;
  }
  locate(handle, file);
  const bool is_directory = (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  const bool is_read_only =
      !is_directory && (status.dwFileAttributes & FILE_ATTRIBUTE_READONLY) != 0;
  file.kind = is_directory ? FileKind::directory : FileKind::regular;
  file.is_link = is_name_surrogate(win32::api_path(path));
  file.size = (std::uint64_t{status.nFileSizeHigh} << 32U) | status.nFileSizeLow;
  file.modified = since_epoch(status.ftLastWriteTime);
  file.readable = file.readable && !is_denied;
  file.writable = file.writable && !is_denied && !is_read_only;
  file.executable = !is_directory && win32::is_program_extension(path::extension(path));
  return file;
}

Result<std::vector<std::string>> names_in(const std::string& directory) {
  WIN32_FIND_DATAW entry{};
  const HANDLE search =
      ::FindFirstFileExW(win32::api_path(path::join(directory, "*")).c_str(), FindExInfoBasic,
                         &entry, FindExSearchNameMatch, nullptr, 0);
  std::vector<std::string> names;
  if (search == INVALID_HANDLE_VALUE) {
    // The root of an empty drive lacks even "." and "..".
    if (::GetLastError() == ERROR_FILE_NOT_FOUND) {
      return names;
    }
    return failure(win32::read_error("list", directory));
  }
  do {
    std::string name = win32::to_utf8(static_cast<const wchar_t*>(entry.cFileName));
    if (name != "." && name != "..") {
      names.push_back(std::move(name));
    }
  } while (::FindNextFileW(search, &entry) != FALSE);
  ::FindClose(search);
  return names;
}

bool name_matches(std::string_view pattern, std::string_view name) {
  return matches_wildcard(in_upper_case(pattern), in_upper_case(name));
}

}  // namespace cuready::native
