#include "util/charset.hpp"

#include <windows.h>

#include <cstdlib>

#include "util/text.hpp"

namespace cuready {
namespace {

/// Windows knows charsets by number: "WINDOWS-1252" is 1252.
UINT code_page_of(std::string_view charset) {
  constexpr UINT gbk = 936;
  constexpr std::string_view numbered = "WINDOWS-";
  if (charset.starts_with(numbered)) {
    return parse_integer<UINT>(charset.substr(numbered.size())).value_or(CP_ACP);
  }
  return charset == "GB18030" ? gbk : CP_ACP;
}

std::wstring to_wide(std::string_view bytes, std::string_view charset) {
  std::string input(bytes);
  if (charset == "UTF-16") {
    if (bytes.starts_with("\xFE\xFF")) {
      _swab(input.data(), input.data(), static_cast<int>(input.size()));
    }
    return {reinterpret_cast<const wchar_t*>(input.data()), input.size() / 2};
  }
  const auto size = static_cast<int>(input.size());
  std::wstring wide(input.size(), L'\0');
  wide.resize(MultiByteToWideChar(code_page_of(charset), 0, input.data(), size, wide.data(), size));
  return wide;
}

}  // namespace

std::string convert_to_utf8(std::string_view bytes, const std::string& charset) {
  const std::wstring wide = to_wide(bytes, charset);
  std::string text(3 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                  text.data(), static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

}  // namespace cuready
