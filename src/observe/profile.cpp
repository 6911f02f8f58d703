#include "observe/profile.hpp"

#include <fmt/format.h>

#include <chrono>

#include "compat/causes.hpp"
#include "host/conventions.hpp"
#include "host/scratch_directory.hpp"
#include "observe/analysis/profile_findings.hpp"
#include "observe/analysis/profile_reader.hpp"
#include "observe/cupti.hpp"
#include "toolchain/payload.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

/// For each process. It keeps a trace to a size that a browser opens at once.
constexpr std::uint64_t most_spans = 200'000;

/// A program may bring an older C++ library than the compiler's, as a conda Python does. The
/// profiler would then not load, unless it carries its own.
bool has_static_cxx_library(const HostReader& host, const Compiler& compiler) {
  const Outcome answer =
      host.ask(Command{.words = {compiler.path, "-print-file-name=libstdc++.a"}});
  return answer.succeeded() && path::is_absolute(answer.out);
}

BuiltPayload build_profiler(Host& host, Console& console, const Toolchain& toolchain,
                            const Cupti& cupti) {
  Payload payload{.name = host.facts().is_windows ? "profiler.dll" : "profiler.so",
                  .deadline = std::chrono::minutes(10)};
  for (const char* part : {"activity", "arguments", "calls", "injection", "libraries", "tally",
                           host.facts().is_windows ? "platform_windows" : "platform_posix"}) {
    payload.sources.push_back(fmt::format("profile/{}.cpp", part));
  }
  for (const std::string& directory : cupti.include_directories) {
    payload.compile_flags.push_back("-I" + native_path(host.facts(), directory));
  }
  payload.compile_flags.push_back("-I" +
                                  native_path(host.facts(), toolchain.toolkit.include_directory));
  if (host.facts().is_windows) {
    payload.link_flags = {"-LD"};
    return build_payload(host, console, payload, toolchain.compiler);
  }
  append(payload.compile_flags, {"-fPIC", "-fvisibility=hidden", "-pthread"});
  payload.link_flags = {"-shared", "-pthread", "-ldl"};
  if (has_static_cxx_library(host, toolchain.compiler)) {
    append(payload.link_flags, {"-static-libstdc++", "-Wl,--exclude-libs,ALL"});
  }
  return build_payload(host, console, payload, toolchain.compiler);
}

std::vector<ProcessProfile> collect_processes(const HostReader& host, const std::string& directory,
                                              bool with_spans) {
  constexpr std::string_view extension = ".totals";
  std::vector<ProcessProfile> processes;
  const auto files = host.ask(FindFiles{directory, fmt::format("*{}", extension)});
  for (const FileInfo& file : files.value_or(std::vector<FileInfo>{})) {
    auto process = host.ask(ReadFile{file.path}).and_then(read_process_totals);
    if (!process) {
      processes.push_back({.program = file.path, .problem = process.error().message});
      continue;
    }
    if (with_spans) {
      const std::string stem = file.path.substr(0, file.path.size() - extension.size());
      const ReadFile spans{.path = stem + ".spans", .limit = std::uint64_t{1} << 30U};
      process->spans = read_process_spans(host.ask(spans).value_or(""));
    }
    processes.push_back(std::move(*process));
  }
  return processes;
}

Result<ProfiledRun> run_injected(Host& host, const ProfileRequest& request,
                                 const std::string& profiler, const Cupti& cupti) {
  const auto scratch = ScratchDirectory::create(host);
  if (!scratch) {
    return failure(scratch.error());
  }
  const Command command{
      .words = request.command,
      .environment = {
          {"CUDA_INJECTION64_PATH", native_path(host.facts(), profiler)},
          {"CUREADY_PROFILE_CUPTI", native_path(host.facts(), cupti.library)},
          {"CUREADY_PROFILE_DIRECTORY", native_path(host.facts(), (*scratch)->path())},
          {"CUREADY_PROFILE_SPANS", std::to_string(request.wants_spans ? most_spans : 0)}}};
  const auto start = std::chrono::steady_clock::now();
  const Outcome outcome = host.run(command, request.streams);
  const CommandTimes times{.wall = std::chrono::steady_clock::now() - start,
                           .ended = std::chrono::system_clock::now().time_since_epoch(),
                           .starter = host.facts().self};
  if (outcome.ending == Ending::not_started) {
    return failure(ErrorKind::absent,
                   fmt::format("{} {}", request.command.front(), outcome.describe()));
  }
  return ProfiledRun{
      outcome,
      combine_processes(collect_processes(host, (*scratch)->path(), request.wants_spans), times)};
}

std::vector<Finding> remarks_on_run(const Profile& profile, const Inventory& inventory,
                                    bool wants_spans) {
  std::vector<Finding> findings = findings_of(profile);
  if (profile.processes.empty()) {
    findings.push_back(make_finding("profile-no-cuda",
                                    {{"unusable", inventory.driver.devices.empty() ? "yes" : ""}}));
  }
  const auto is_cut_short = [](const ProcessProfile& process) {
    return process.events > most_spans;
  };
  if (wants_spans && std::ranges::any_of(profile.processes, is_cut_short)) {
    findings.push_back(make_finding("trace-cut-short", {{"events", with_commas(most_spans)}}));
  }
  return findings;
}

}  // namespace

Result<ProfileResult> profile_command(Host& host, Console& console, const Preparation& preparation,
                                      const ProfileRequest& request) {
  if (!preparation.choice.toolchain) {
    return ProfileResult{.findings = preparation.choice.findings};
  }
  const Toolchain& toolchain = *preparation.choice.toolchain;
  const auto cupti = find_cupti(host, toolchain.toolkit, preparation.inventory);
  if (!cupti) {
    return ProfileResult{.findings = {cupti_missing(toolchain.toolkit, preparation.inventory)}};
  }
  const BuiltPayload profiler = build_profiler(host, console, toolchain, *cupti);
  if (profiler.path.empty()) {
    return ProfileResult{.findings = profiler.findings};
  }
  return run_injected(host, request, profiler.path, *cupti).map([&](ProfiledRun run) {
    auto findings = remarks_on_run(run.profile, preparation.inventory, request.wants_spans);
    append(findings, profiler.findings);
    return ProfileResult{std::move(run), ranked(findings)};
  });
}

}  // namespace cuready
