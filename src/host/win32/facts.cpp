#include <fmt/format.h>

#include <algorithm>

#include "host/local.hpp"
#include "host/native/system.hpp"
#include "host/win32/api.hpp"
#include "host/win32/launch.hpp"
#include "util/path.hpp"

// It needs windows.h before it.
#include <shellapi.h>

namespace cuready::native {
namespace {

/// "10.0.22631". GetVersionEx would tell a program without a manifest that this is Windows 8.
std::string windows_version() {
  const auto key = read_registry({"HKLM/SOFTWARE/Microsoft/Windows NT/CurrentVersion"});
  const Environment values = key.value_or(RegistryKey()).values;
  const std::string major = variable(values, "CURRENTMAJORVERSIONNUMBER");
  const std::string release = major.empty()
                                  ? variable(values, "CURRENTVERSION")
                                  : major + "." + variable(values, "CURRENTMINORVERSIONNUMBER");
  return fmt::format("{}.{}", release, variable(values, "CURRENTBUILDNUMBER"));
}

std::string real_path_of(const std::wstring& native) {
  const std::string given = path::from_windows(win32::to_utf8(native));
  return stat_file(given).value_or(FileInfo{.real_path = given}).real_path;
}

std::wstring own_file() {
  return win32::wide_text_from(
      [](wchar_t* buffer, DWORD size) { return ::GetModuleFileNameW(nullptr, buffer, size); });
}

}  // namespace

HostFacts local_facts() {
  const Environment environment = win32::process_environment();
  return {
      .is_windows = true,
      .cpu = "x86_64",
      .kernel = windows_version(),
      .cores = std::max(1, static_cast<int>(::GetActiveProcessorCount(ALL_PROCESSOR_GROUPS))),
      .user = variable(environment, "USERNAME"),
      .host_name = variable(environment, "COMPUTERNAME"),
      .working_directory = real_path_of(win32::full_path(".")),
      .self = real_path_of(own_file()),
      .environment = environment,
  };
}

}  // namespace cuready::native

std::vector<std::string> cuready::local_arguments(std::span<char* const> /*argv*/) {
  int count = 0;
  wchar_t** const words = ::CommandLineToArgvW(::GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int index = 1; index < count; ++index) {
    arguments.push_back(win32::to_utf8(words[index]));
  }
  ::LocalFree(static_cast<void*>(words));
  return arguments;
}
