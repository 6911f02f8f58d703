#include "workflow/port_project.hpp"

#include <fmt/format.h>

#include "apply/apply.hpp"
#include "host/folders.hpp"
#include "host/interruption.hpp"
#include "port/build_log.hpp"
#include "util/lists.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"
#include "workflow/explain_log.hpp"
#include "workflow/porting/build_runner.hpp"
#include "workflow/porting/choose_target.hpp"
#include "workflow/porting/read_tree.hpp"

namespace cuready {
namespace {

/// Each round needs a new edit, so this only stops rules that undo each other's work.
constexpr int most_port_rounds = 20;
constexpr std::size_t last_lines_shown = 10;
/// Porting for other toolkits multiplies the time, which only a build makes negligible.
constexpr std::size_t largest_tree_compared = std::size_t{4} << 20U;

std::vector<std::string> last_lines_of(std::string_view output) {
  const std::vector<std::string_view> lines = split_lines(trim(output));
  const auto shown = std::span(lines).last(std::min(lines.size(), last_lines_shown));
  return {shown.begin(), shown.end()};
}

std::vector<Finding> causes_in(std::string_view output, const HostReader& host) {
  std::vector<Finding> causes = errors_in(output, host);
  for (Finding& cause : causes) {  // That has just been tried.
    std::erase_if(cause.fixes,
                  [](const Fix& fix) { return fix.command.starts_with("cuready port"); });
  }
  return causes;
}

std::size_t bytes_in(const port::SourceTree& tree) {
  std::size_t size = 0;
  for (const auto& entry : tree.files()) {
    size += entry.second.bytes.size();
  }
  return size;
}

/// Carries a tree through the rounds of one port, and gathers them in `result`.
class PortRounds {
 public:
  PortRounds(Host& host, port::SourceTree tree, const PortRequest& request,
             port::PortResult& result)
      : host_(&host), tree_(std::move(tree)), request_(&request), result_(&result) {}

  /// Whether the rules changed anything.
  Result<bool> rewrite(std::span<const port::Diagnostic> diagnostics) {
    port::Outcome outcome =
        port::port_tree(tree_, result_->target, diagnostics, {.exact_only = request_->exact_only});
    const bool has_changes = !outcome.files.empty();
    if (result_->written) {
      if (const auto written = write(outcome); !written) {
        return failure(written.error());
      }
      tree_ = port::ported_tree(std::move(tree_), outcome);
    }
    result_->outcome = port::followed_by(std::move(result_->outcome), std::move(outcome));
    return has_changes;
  }

  /// Builds and rewrites in turn until the build is clean or no rule answers its errors.
  Result<void> build(Console& console, const porting::BuildCommand& command) {
    port::BuildResult& state = result_->build.emplace();
    state.command = command.command.words;
    state.needed_environment = command.has_toolchain_environment;
    while (true) {
      console.progress(
          fmt::format("cuready port: build {}: {}", ++state.rounds, shell_join(state.command)));
      const porting::BuildRun run = porting::run_build(*host_, console, command);
      tree_ = porting::read_again(*host_, result_->directory, tree_);
      port::BuildLog log = port::read_build_log(run.output, tree_, result_->directory);
      state.succeeded = run.outcome.succeeded();
      state.ending = run.outcome.describe();
      state.errors = log.errors;
      state.last_lines = last_lines_of(run.output);
      state.causes = state.succeeded ? std::vector<Finding>() : causes_in(run.output, *host_);
      const bool was_stopped = run.outcome.ending != Ending::exited || was_interrupted(run.outcome);
      if (was_stopped || (state.succeeded && log.errors.empty()) ||
          state.rounds == most_port_rounds) {
        return {};
      }
      append(log.errors, std::move(log.hints));
      const Result<bool> progressed = rewrite(log.errors);
      if (!progressed || !*progressed) {
        return progressed.map([](bool /*has_changes*/) {});
      }
    }
  }

 private:
  Result<void> write(const port::Outcome& outcome) {
    Plan plan{.summary = "port to CUDA " + result_->target.cuda.text(), .root = result_->directory};
    for (const port::ChangedFile& file : outcome.files) {
      plan.changes.push_back({.path = file.path, .before = file.before, .after = file.after});
    }
    return apply_plan(*host_, plan, journal_).map([&](JournalId id) { journal_ = std::move(id); });
  }

  Host* host_;
  port::SourceTree tree_;
  const PortRequest* request_;
  port::PortResult* result_;
  std::optional<JournalId> journal_;
};

}  // namespace

Result<port::PortResult> port_project(Host& host, Console& console, const PortRequest& request) {
  const std::string root = absolute_path(host.facts(), request.directory);
  auto project = porting::read_project_tree(host, root);
  const auto preparation = project.and_then(
      [&](const auto& /*tree*/) { return prepare(host, root, request.toolchain); });
  const auto target = preparation.and_then([&](const Preparation& prepared) {
    return porting::choose_target(host, prepared, project->tree);
  });
  if (!target) {
    return failure(target.error());
  }
  const bool builds = !request.build_command.empty();
  port::PortResult result{.directory = root,
                          .target = *target,
                          .files_read = project->tree.files().size(),
                          .skipped = project->skipped};
  if (builds && !preparation->choice.toolchain) {
    result.obstacles = preparation->choice.findings;
    return result;
  }

  result.written = request.write || builds;
  PortRounds rounds(host, project->tree, request, result);
  Result<void> done = rounds.rewrite({}).map([](bool /*has_changes*/) {});
  if (done && builds) {
    done = porting::prepare_build(host, *preparation, root, request.build_command)
               .and_then([&](const auto& command) { return rounds.build(console, command); });
  }
  if (!done) {
    return failure(done.error());
  }
  if (builds || bytes_in(project->tree) <= largest_tree_compared) {
    result.alternative = port::smaller_port(project->tree, *target);
  }
  return result;
}

}  // namespace cuready
