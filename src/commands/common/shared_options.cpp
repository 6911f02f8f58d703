#include "commands/common/shared_options.hpp"

#include <fmt/format.h>

#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::cli {

Result<void> expect_value(bool understood, std::string_view text, std::string_view expected) {
  if (!understood) {
    return failure(ErrorKind::usage, fmt::format("'{}' is not {}", text, expected));
  }
  return {};
}

void version_option(Options& options, const std::string& name, std::optional<Version>& version,
                    const std::string& help, VersionParser parse) {
  const auto read = [&version, parse](const std::string& text) {
    version = parse(text);
    return expect_value(version.has_value(), text, "a version: numbers with dots between them");
  };
  options.option(name, read, help);
}

void cuda_option(Options& options, std::optional<Version>& cuda, const std::string& help) {
  version_option(options, "--cuda V", cuda, help, parse_cuda_name);
}

void compiler_option(Options& options, std::optional<CompilerId>& compiler,
                     const std::string& help) {
  const auto read = [&compiler](const std::string& text) {
    compiler = CompilerId::parse(text);
    return expect_value(compiler.has_value(), text,
                        "a compiler such as gcc-13, clang-17, msvc-19.29, v142 or vs2019");
  };
  options.option("--compiler C", read, help);
}

void arch_option(Options& options, std::vector<Arch>& archs) {
  const auto read = [&archs](const std::string& text) -> Result<void> {
    // Also as TORCH_CUDA_ARCH_LIST has them. PTX for the newest is always built.
    static const Regex separator(R"(\s*[,;]\s*|\s+)");
    const std::string list = separator.replace_all(trim(replace_all(text, "+PTX", "")), ",");
    for (const std::string_view name : split(list, ',')) {
      const auto arch = Arch::parse(name);
      if (!arch) {
        return expect_value(false, name, "an architecture such as sm_75 or 7.5");
      }
      add_once(archs, *arch);
    }
    return {};
  };
  options.option("--arch A[,A...]", read, "GPU architectures, such as sm_75 (default: the GPUs')");
}

void toolchain_options(Options& options, ToolchainRequest& request) {
  cuda_option(options, request.cuda, "The CUDA version to use, such as 12 or 12.9");
  compiler_option(options, request.compiler, "The host compiler to use, such as gcc-13");
  arch_option(options, request.archs);
}

}  // namespace cuready::cli
