#include "toolchain/install/trial.hpp"

#include <fmt/format.h>

#include <set>

#include "compat/causes.hpp"
#include "toolchain/install/installer_process.hpp"
#include "toolchain/install/libraries.hpp"
#include "util/embedded.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

Finding trial_failure(std::string_view task, std::span<const std::string> words,
                      std::string_view output) {
  constexpr std::size_t most_lines = 8;
  std::vector<std::string> evidence = {shell_join(words)};
  for (const std::string_view line : split_lines(trim(output))) {
    if (evidence.size() <= most_lines) {
      evidence.emplace_back(line);
    }
  }
  return make_finding("toolchain-trial-failed", {{"task", std::string(task)}}, evidence);
}

/// Returns what it printed.
Attempt<std::string> run_trial_step(const HostReader& host, std::string_view task,
                                    const std::vector<std::string>& words,
                                    const std::string& directory) {
  const Outcome outcome = host.ask(Command{
      .words = words,
      .directory = directory,
      .environment = {{"NVCC_PREPEND_FLAGS", std::nullopt}, {"NVCC_APPEND_FLAGS", std::nullopt}},
      .deadline = std::chrono::minutes(10)});
  if (!outcome.succeeded()) {
    return tl::unexpected(
        trial_failure(task, words, outcome.describe() + "\n" + outcome.err + outcome.out));
  }
  return outcome.out;
}

/// Each function returns CUDA_ERROR_STUB_LIBRARY, as NVIDIA's stub does.
std::string driver_stub_source(std::string_view declarations) {
  static const Regex function(R"(\bCUresult\s+(cu[A-Z]\w+)\s*\()");
  std::set<std::string_view> names;
  for (const Match& match : function.search_all(declarations)) {
    names.insert(match[1]);
  }
  std::string source;
  for (const std::string_view name : names) {
    source += fmt::format("extern \"C\" int {}() {{ return 34; }}\n", name);
  }
  return source;
}

}  // namespace

std::string main_program(const ToolchainPart& part, const std::string& prefix,
                         const System& system) {
  if (part.kind == PartKind::gcc) {
    return part.installer == "apt"
               ? prefix + "/bin/g++"
               : fmt::format("{}/bin/{}-conda-linux-gnu-g++", prefix, system.cpu);
  }
  if (part.kind == PartKind::clang) {
    return prefix + "/bin/clang++";
  }
  return fmt::format("{}/bin/{}{}", prefix, part.kind == PartKind::cuda ? "nvcc" : "cmake",
                     system.platform == Platform::windows ? ".exe" : "");
}

Attempt<Version> check_part_starts(const HostReader& host, const PartSpec& spec,
                                   const std::string& prefix) {
  static const Regex full_version(R"((?:\bV|\s)(\d+\.\d+\.\d+))");
  const std::vector<std::string> words = {main_program(spec.part, prefix, spec.system),
                                          "--version"};
  const std::string task = "start as " + spec.part.name();
  return run_trial_step(host, task, words, "").and_then([&](const std::string& output) {
    const auto match = full_version.search(output);
    const auto version = match ? Version::parse((*match)[1]) : std::nullopt;
    return version && version->is_within(spec.part.version.first(2))
               ? Attempt<Version>(*version)
               : tl::unexpected(trial_failure(task, words, output));
  });
}

Attempt<void> add_driver_stub(Host& host, const Toolchain& toolchain, const Staging& staging) {
  const std::string header = staging.prefix + "/include/cuda.h";
  const std::string stub = staging.prefix + "/lib/stubs/libcuda.so";
  if (host.facts().is_windows || !host.ask(StatFile{header}) || host.ask(StatFile{stub})) {
    return {};
  }
  constexpr std::string_view task = "build a stub of libcuda";
  const std::string& compiler = toolchain.compiler.path;
  std::string declarations;
  // Many functions have a second name for programs with a default stream for each thread.
  for (const char* mode :
       {"-UCUDA_API_PER_THREAD_DEFAULT_STREAM", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"}) {
    const auto text =
        run_trial_step(host, task, {compiler, "-E", "-P", mode, header}, staging.work);
    if (!text) {
      return tl::unexpected(text.error());
    }
    declarations += *text;
  }
  const std::vector<std::string> link = {compiler,   "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1",
                                         "stub.cpp", "-o",      stub};
  return as_attempt(host.write_file(staging.work + "/stub.cpp", driver_stub_source(declarations))
                        .and_then([&] { return host.make_directories(path::parent(stub)); }))
      .and_then([&] { return run_trial_step(host, task, link, staging.work); })
      .map([](const std::string&) {});
}

Attempt<void> compile_trial_kernel(Host& host, const Toolchain& toolchain,
                                   std::span<const LibraryRequest> libraries,
                                   const std::string& scratch) {
  std::vector<std::string> words = {toolchain.toolkit.nvcc, "-ccbin", toolchain.compiler.path};
  append(words, gencode_flags(toolchain.archs));
  append(words, {"trial.cu", "-o", "trial"});
  std::string source;
  for (const LibraryRequest& request : libraries) {
    const InstallableLibrary& library = installable_library(request.name);
    if (!library.header.empty()) {
      source += fmt::format("#include <{}>\n", library.header);
    }
    if (!library.link.empty()) {
      words.push_back("-l" + library.link);
    }
  }
  source += embedded_file("data/install/trial.cu");
  return as_attempt(host.write_file(scratch + "/trial.cu", source))
      .and_then([&] { return run_trial_step(host, "compile and link a kernel", words, scratch); })
      .map([](const std::string&) {});
}

}  // namespace cuready
