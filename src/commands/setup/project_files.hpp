#pragma once

#include <string>
#include <vector>

#include "host/host.hpp"
#include "project/python/extensions.hpp"

namespace cuready::setup {

/// A Python project as its files describe it. Reading it runs nothing.
struct PythonProject {
  std::string root;
  project::ProjectTexts files;
  project::PythonPins pins;
  project::PythonExtensions extensions;
  /// The folders that a .gitmodules names and that hold nothing.
  std::vector<std::string> empty_submodules;

  [[nodiscard]] bool uses_torch() const;
  /// It changes with any source of the extension.
  [[nodiscard]] std::string fingerprint(const project::PythonExtension& extension) const;
};

/// Environments and build output inside `root` are left out.
Result<PythonProject> read_python_project(const HostReader& host, const std::string& root);

}  // namespace cuready::setup
