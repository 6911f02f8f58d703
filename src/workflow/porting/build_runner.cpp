#include "workflow/porting/build_runner.hpp"

#include "util/lists.hpp"
#include "util/text.hpp"
#include "workflow/toolchain_environment.hpp"

namespace cuready::porting {
namespace {

constexpr std::size_t most_output_kept = std::size_t{64} << 20U;

}  // namespace

Result<BuildCommand> prepare_build(Host& host, const Preparation& preparation,
                                   const std::string& root, std::vector<std::string> words) {
  const Toolchain& toolchain = *preparation.choice.toolchain;
  BuildCommand build{.command = {.words = std::move(words), .directory = root}};
  if (!has(toolchain.toolkit.origins, ToolkitOrigin::path) || !toolchain.compiler.is_default) {
    auto environment = toolchain_environment(host, toolchain);
    if (!environment) {
      return failure(environment.error());
    }
    build.command.environment = std::move(*environment);
    build.has_toolchain_environment = true;
  }
  const std::string own_flags = variable(host.facts().environment, "MAKEFLAGS");
  build.command.environment["MAKEFLAGS"] = std::string(trim(own_flags + " --keep-going"));
  // The diagnostics are read in English.
  build.command.environment["LANGUAGE"] = "en";
  return build;
}

BuildRun run_build(Host& host, Console& console, const Command& build) {
  BuildRun run;
  const auto keep = [&](std::string_view bytes) {
    console.write(Channel::err, bytes);
    if (run.output.size() < most_output_kept) {
      run.output += bytes;
    }
  };
  const auto start = std::chrono::steady_clock::now();
  run.outcome = host.run(build, {.out = keep, .merged = true, .input = true});
  run.time = std::chrono::round<std::chrono::seconds>(std::chrono::steady_clock::now() - start);
  return run;
}

}  // namespace cuready::porting
