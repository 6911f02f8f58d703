#pragma once

#include <string>
#include <vector>

#include "commands/setup/analysis/plan.hpp"
#include "host/host.hpp"

namespace cuready::setup {

/// uv or pip. Its own settings decide the indexes, proxies and caches.
struct PackageManager {
  /// The path of uv, or "" for pip.
  std::string uv;
  /// Whether the user has put another index in place of the usual one.
  bool has_own_index = false;
  bool can_download_python = false;

  [[nodiscard]] std::string name() const { return uv.empty() ? "pip" : "uv"; }
  /// Makes an environment in a folder that may exist.
  [[nodiscard]] std::vector<std::string> create(const Interpreter& base,
                                                const std::string& venv) const;
  /// `arguments` are those that both take.
  [[nodiscard]] std::vector<std::string> install(const std::string& python,
                                                 std::vector<std::string> arguments) const;
};

/// It is uv if that is installed, unless only pip has been told of an index, since uv reads none of
/// pip's settings.
PackageManager choose_package_manager(const HostReader& host, const std::string& venv);

/// The line of an installer's output that tells why it failed.
std::string installer_complaint(std::string_view output);

}  // namespace cuready::setup
