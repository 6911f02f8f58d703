#include "observe/profile.hpp"

#include <fmt/format.h>

#include <chrono>

#include "compat/causes.hpp"
#include "host/scratch_directory.hpp"
#include "observe/analysis/profile_findings.hpp"
#include "observe/observer.hpp"
#include "util/lists.hpp"

namespace cuready {
namespace {

/// For each process. It keeps a trace to a size that a browser opens at once.
constexpr std::uint64_t most_spans = 200'000;

Result<ProfiledRun> run_injected(Host& host, const ProfileRequest& request,
                                 const Observer& observer) {
  const auto scratch = ScratchDirectory::create(host);
  if (!scratch) {
    return failure(scratch.error());
  }
  const ObserverSettings settings{.directory = (*scratch)->path(),
                                  .spans = request.wants_spans ? most_spans : 0};
  const Command command{.words = request.command,
                        .environment = observer_environment(host.facts(), observer, settings)};
  const auto start = std::chrono::steady_clock::now();
  const Outcome outcome = host.run(command, request.streams);
  const CommandTimes times{.wall = std::chrono::steady_clock::now() - start,
                           .ended = std::chrono::system_clock::now().time_since_epoch(),
                           .starter = host.facts().self};
  if (outcome.ending == Ending::not_started) {
    return failure(ErrorKind::absent,
                   fmt::format("{} {}", request.command.front(), outcome.describe()));
  }
  return ProfiledRun{outcome, combine_processes(collect_processes(host, settings), times)};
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
  const ObserverBuild built =
      build_observer(host, console, *preparation.choice.toolchain, preparation.inventory);
  if (!built.observer) {
    return ProfileResult{.findings = built.findings};
  }
  return run_injected(host, request, *built.observer).map([&](ProfiledRun run) {
    auto findings = remarks_on_run(run.profile, preparation.inventory, request.wants_spans);
    append(findings, built.findings);
    return ProfileResult{std::move(run), ranked(findings)};
  });
}

}  // namespace cuready
