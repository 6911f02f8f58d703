#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "build/build_project.hpp"
#include "util/regex.hpp"
#include "verification/analysis/old_version.hpp"

namespace cuready::verification {

struct VerifyRequest {
  BuildRequest build;
  /// What followed `--`; see build/invocation.hpp.
  std::vector<std::string> words;
  std::optional<OldVersion> old_version;
  /// Whether the program checks its own result, and tells by its exit status.
  bool is_test = false;
  bool uses_sanitizer = true;
  /// For each run.
  std::chrono::seconds timeout{120};
  double tolerance = 1e-4;
  /// Lines of output that match one of these are not compared.
  std::vector<Regex> ignored;
  /// What each run reads from its standard input.
  std::string input;
  /// If set, it is called between the build and the first run.
  std::function<void()> after_build;
};

/// What `against` names, or without it the tree as it was before `port`, if there was one. The
/// files that the request's words name are its input, and stay as the project has them.
Result<std::optional<OldVersion>> find_old_version(const HostReader& host,
                                                   const VerifyRequest& request,
                                                   const std::string& against);

/// cuready's own standard input, unless that is a terminal or a pipe with nothing in it.
std::string read_piped_input(Host& host, const Console& console);

}  // namespace cuready::verification
