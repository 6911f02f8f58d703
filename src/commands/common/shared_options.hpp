#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/common/subcommand.hpp"
#include "compat/typed_versions.hpp"
#include "model/toolchain.hpp"

// Options that several commands take, read the same way for all.
namespace cuready::cli {

/// For an option's reader: unless `understood`, the error "'TEXT' is not EXPECTED".
Result<void> expect_value(bool understood, std::string_view text, std::string_view expected);

using VersionParser = std::optional<Version> (*)(std::string_view);
void version_option(Options& options, const std::string& name, std::optional<Version>& version,
                    const std::string& help, VersionParser parse = parse_typed_version);
/// --cuda V
void cuda_option(Options& options, std::optional<Version>& cuda, const std::string& help);
/// --compiler C
void compiler_option(Options& options, std::optional<CompilerId>& compiler,
                     const std::string& help);
/// --arch A[,A...]
void arch_option(Options& options, std::vector<Arch>& archs);
/// --cuda, --compiler and --arch.
void toolchain_options(Options& options, ToolchainRequest& request);

}  // namespace cuready::cli
