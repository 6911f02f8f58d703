#include "host/win32/api.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::win32 {
namespace {

/// ReadFile and WriteFile count in 32 bits.
DWORD one_transfer(std::size_t size) {
  return static_cast<DWORD>(std::min<std::size_t>(size, std::size_t{1} << 24U));
}

}  // namespace

void Handle::close() {
  if (handle_ != nullptr) {
    const DWORD error = ::GetLastError();
    ::CloseHandle(std::exchange(handle_, nullptr));
    ::SetLastError(error);
  }
}

std::wstring to_wide(std::string_view utf8) {
  std::wstring wide(utf8.size(), L'\0');
  const int size = static_cast<int>(utf8.size());
  wide.resize(
      size == 0 ? 0 : ::MultiByteToWideChar(CP_UTF8, 0, std::data(utf8), size, wide.data(), size));
  return wide;
}

std::string to_utf8(std::wstring_view wide) {
  std::string utf8(3 * wide.size(), '\0');
  const int size = static_cast<int>(wide.size());
  utf8.resize(size == 0 ? 0
                        : ::WideCharToMultiByte(CP_UTF8, 0, std::data(wide), size, utf8.data(),
                                                3 * size, nullptr, nullptr));
  return utf8;
}

std::wstring full_path(std::string_view path) {
  const std::wstring given = to_wide(path::to_windows(path));
  return wide_text_from([&](wchar_t* buffer, DWORD size) {
    return ::GetFullPathNameW(given.c_str(), size, buffer, nullptr);
  });
}

std::wstring api_path(std::string_view path) {
  // A directory must leave room for an 8.3 name.
  constexpr std::size_t longest_plain = MAX_PATH - 13;
  std::wstring full = full_path(path);
  if (full.size() <= longest_plain || full.starts_with(LR"(\\?\)")) {
    return full;
  }
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

Handle open_shared(std::string_view path, DWORD access, DWORD disposition) {
  return Handle(::CreateFileW(api_path(path).c_str(), access,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              disposition, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

bool means_absent(DWORD code) {
  return code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND ||
         code == ERROR_INVALID_NAME || code == ERROR_INVALID_DRIVE || code == ERROR_DIRECTORY ||
         code == ERROR_BAD_PATHNAME || code == ERROR_BAD_NETPATH || code == ERROR_BAD_NET_NAME;
}

std::string error_text(DWORD code) {
  std::array<wchar_t, 512> text{};
  for (const DWORD language : {MAKELANGID(LANG_ENGLISH, SUBLANG_ENGLISH_US), 0}) {
    const DWORD length = ::FormatMessageW(
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
        nullptr, code, language, text.data(), static_cast<DWORD>(text.size()), nullptr);
    if (length > 0) {
      const std::string sentence = replace_all(to_utf8({text.data(), length}), "%1", "It");
      return sentence.substr(0, sentence.find_last_not_of(". \r\n") + 1);
    }
  }
  return fmt::format("Windows error {}", code);
}

Error read_error(std::string_view action, std::string_view path) {
  const DWORD code = ::GetLastError();
  return {.kind = means_absent(code) ? ErrorKind::absent : ErrorKind::unreadable,
          .message = fmt::format("cannot {} {}: {}", action, path, error_text(code))};
}

Error write_error(std::string_view action, std::string_view path) {
  return {.kind = ErrorKind::failed, .message = read_error(action, path).message};
}

Result<std::size_t> read_some(HANDLE handle, std::span<char> buffer, std::string_view name) {
  DWORD count = 0;
  if (::ReadFile(handle, buffer.data(), one_transfer(buffer.size()), &count, nullptr) == FALSE &&
      ::GetLastError() != ERROR_BROKEN_PIPE && ::GetLastError() != ERROR_HANDLE_EOF) {
    return failure(read_error("read", name));
  }
  return count;
}

bool write_all(HANDLE handle, std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (::WriteFile(handle, std::data(bytes), one_transfer(bytes.size()), &count, nullptr) ==
        FALSE) {
      return false;
    }
  }
  return true;
}

}  // namespace cuready::win32
