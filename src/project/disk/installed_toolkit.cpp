#include "project/disk/installed_toolkit.hpp"

#include <algorithm>
#include <array>

#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready::project {
namespace {

bool holds_any_of(const HostReader& host, const std::string& folder,
                  std::initializer_list<const char*> names) {
  return std::ranges::any_of(names, [&](const char* name) {
    return host.ask(StatFile{path::join(folder, name)}).has_value();
  });
}

}  // namespace

bool is_toolkit_folder(const HostReader& host, const std::string& folder) {
  return holds_any_of(host, folder, {"bin/nvcc", "bin/nvcc.exe"}) &&
         holds_any_of(host, folder,
                      {"include/cuda_runtime.h", "include/cuda.h", "bin/nvcc.profile", "nvvm"});
}

std::optional<std::string> toolkit_around(const HostReader& host, const std::string& folder) {
  constexpr auto parts = std::to_array<std::string_view>(
      {"", "bin", "extras", "include", "lib", "lib64", "nvvm", "samples", "targets"});
  std::string part;
  for (std::string above = folder; above != path::parent(above); above = path::parent(above)) {
    if (has(parts, part) && is_toolkit_folder(host, above)) {
      return above;
    }
    part = path::file_name(above);
  }
  return std::nullopt;
}

}  // namespace cuready::project
