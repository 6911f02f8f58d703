#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "util/result.hpp"

// What stands between cuready's values and those of Windows' API.
namespace cuready::win32 {

/// Owns a kernel handle. Both of Windows' values for "none" count as none.
class Handle {
 public:
  Handle() = default;
  explicit Handle(HANDLE handle) : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  Handle(Handle&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Handle() { close(); }

  [[nodiscard]] HANDLE get() const { return handle_; }
  explicit operator bool() const { return handle_ != nullptr; }
  /// Leaves the last error as it was.
  void close();

 private:
  HANDLE handle_ = nullptr;
};

std::wstring to_wide(std::string_view utf8);
std::string to_utf8(std::wstring_view wide);

/// The text from a function that fills `(buffer, size)`, and returns either the length that it
/// wrote or, if that does not fit, at least `size`. Empty if it fails.
template <class Fill>
std::wstring wide_text_from(const Fill& fill) {
  std::wstring text(MAX_PATH, L'\0');
  while (true) {
    const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
    if (length < text.size()) {
      text.resize(length);
      return text;
    }
    text.resize(std::size_t{2} * length);
  }
}

/// Absolute, with backslashes.
std::wstring full_path(std::string_view path);
/// The same for the file functions: one near MAX_PATH gets the prefix that lifts that limit.
std::wstring api_path(std::string_view path);
/// Opens a file or a directory, and keeps nobody else from using, renaming or deleting it.
Handle open_shared(std::string_view path, DWORD access, DWORD disposition = OPEN_EXISTING);

bool means_absent(DWORD code);
/// Windows' sentence for an error, in English where that is installed, without its full stop.
std::string error_text(DWORD code);
/// The last error as an Error: "cannot ACTION PATH: reason". A missing file is `absent`.
Error read_error(std::string_view action, std::string_view path);
/// The same, always of the kind `failed`.
Error write_error(std::string_view action, std::string_view path);

/// A closed pipe is the end, and no error.
Result<std::size_t> read_some(HANDLE handle, std::span<char> buffer, std::string_view name);
/// On failure the last error says why.
bool write_all(HANDLE handle, std::string_view bytes);

}  // namespace cuready::win32
