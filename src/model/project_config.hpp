#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/toolchain.hpp"
#include "util/result.hpp"

namespace cuready {

inline constexpr std::string_view project_config_name = "cuready.toml";

/// A project's cuready.toml. Every key is optional.
struct ProjectConfig {
  /// [toolchain] cuda, compiler, arch and std.
  ToolchainRequest toolchain;
  /// [build] command: a program and its arguments, run in the project's directory.
  std::vector<std::string> build_command;
  /// [run] command: likewise.
  std::vector<std::string> run_command;
};

/// Any fault, a misspelt key included, is reported as "NAME:LINE: what is wrong".
Result<ProjectConfig> parse_project_config(std::string_view text, std::string_view name);

}  // namespace cuready
