#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <optional>

#include "host/native/system.hpp"
#include "host/win32/api.hpp"
#include "util/text.hpp"

namespace cuready::native {
namespace {

struct KeyCloser {
  void operator()(HKEY key) const { ::RegCloseKey(key); }
};

using OpenKey = std::unique_ptr<std::remove_pointer_t<HKEY>, KeyCloser>;

template <class Number>
std::string number_in(const std::wstring& data) {
  Number number = 0;
  std::memcpy(&number, data.data(), sizeof number);
  return std::to_string(number);
}

/// `data` is padded with nulls, since a stored string need not end in one.
std::optional<std::string> value_text(DWORD type, const std::wstring& data) {
  switch (type) {
    case REG_SZ:
      return win32::to_utf8(data.substr(0, data.find(L'\0')));
    case REG_EXPAND_SZ:
      // Its count includes the null.
      return value_text(REG_SZ, win32::wide_text_from([&](wchar_t* buffer, DWORD size) {
                          return ::ExpandEnvironmentStringsW(data.c_str(), buffer, size);
                        }));
    case REG_DWORD:
      return number_in<std::uint32_t>(data);
    case REG_QWORD:
      return number_in<std::uint64_t>(data);
    default:
      return std::nullopt;
  }
}

Environment values_in(const OpenKey& key) {
  DWORD count = 0;
  DWORD longest_name = 0;
  DWORD largest_data = 0;
  ::RegQueryInfoKeyW(key.get(), nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, &count,
                     &longest_name, &largest_data, nullptr, nullptr);
  Environment values;
  for (DWORD index = 0; index < count; ++index) {
    DWORD length = longest_name + 1;
    DWORD size = largest_data;
    DWORD type = REG_NONE;
    std::wstring name(length, L'\0');
    std::wstring data(size + sizeof(std::uint64_t), L'\0');
    if (::RegEnumValueW(key.get(), index, name.data(), &length, nullptr, &type,
                        reinterpret_cast<BYTE*>(data.data()), &size) != ERROR_SUCCESS) {
      continue;
    }
    if (auto text = value_text(type, data)) {
      values.emplace(to_upper(win32::to_utf8({name.data(), length})), std::move(*text));
    }
  }
  return values;
}

std::vector<std::string> subkeys_in(const OpenKey& key) {
  std::vector<std::string> names;
  std::array<wchar_t, 256> name{};  // The longest that the registry allows, and a null.
  for (DWORD index = 0; ::RegEnumKeyW(key.get(), index, name.data(),
                                      static_cast<DWORD>(name.size())) == ERROR_SUCCESS;
       ++index) {
    names.push_back(win32::to_utf8(name.data()));
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

ReadRegistry::Answer read_registry(const ReadRegistry& question) {
  const std::string key = replace_all(question.key, "/", "\\");
  const bool is_users = key.starts_with("HKCU\\");
  if (!is_users && !key.starts_with("HKLM\\")) {
    return absent_key(question);
  }
  HKEY opened = nullptr;
  const LSTATUS status = ::RegOpenKeyExW(is_users ? HKEY_CURRENT_USER : HKEY_LOCAL_MACHINE,
                                         win32::to_wide(key.substr(key.find('\\') + 1)).c_str(), 0,
                                         KEY_READ | KEY_WOW64_64KEY, &opened);
  if (status != ERROR_SUCCESS) {
    ::SetLastError(status);
    return failure(win32::read_error("read the registry's key", key));
  }
  const OpenKey owned(opened);
  return RegistryKey{.values = values_in(owned), .subkeys = subkeys_in(owned)};
}

}  // namespace cuready::native
