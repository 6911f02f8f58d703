#include "build/run_project.hpp"

#include "binaries/judgement.hpp"
#include "binaries/read.hpp"
#include "build/invocation.hpp"
#include "build/watched_runner.hpp"
#include "compat/causes.hpp"
#include "host/conventions.hpp"
#include "host/interruption.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/windows_shell.hpp"

namespace cuready {
namespace {

/// What the program holds, if it is one that was built.
std::optional<inspect::Contents> read_built_program(const HostReader& host,
                                                    const BuildResult& build,
                                                    const Command& command) {
  const std::string file = path::normalise(
      path::join(command.directory, portable_path(host.facts(), command.words.front())));
  if (!has(build.programs, file)) {
    return std::nullopt;
  }
  // All of it is read, which across a link is worth it only for a small one.
  constexpr std::uint64_t largest_distant = std::uint64_t{8} << 20U;
  const auto bytes = host.open_seekable(file);
  if (!bytes || (host.facts().self.empty() && (*bytes)->size() > largest_distant)) {
    return std::nullopt;
  }
  auto contents = inspect::read_contents(**bytes);
  return contents ? std::optional(std::move(*contents)) : std::nullopt;
}

/// Behind a pipe the C library holds output back, prompts included, unless stdbuf stops it.
/// AddressSanitizer refuses to start under that.
bool can_line_buffer(const HostReader& host, const std::optional<inspect::Contents>& program) {
  const auto is_sanitizer = [](const std::string& name) { return name.starts_with("libasan"); };
  return program && !host.facts().is_windows &&
         std::ranges::none_of(program->binaries.front().linkage.needed, is_sanitizer) &&
         host.ask(Command{.words = {"stdbuf", "--version"}}).succeeded();
}

/// Why the program's kernels cannot have run here, whatever it printed.
std::vector<Finding> obstacles_to_kernels(const std::string& file,
                                          const std::optional<inspect::Contents>& program,
                                          const Inventory& inventory) {
  if (!program || !inspect::has_runnable_code(program->binaries.front())) {
    return {};
  }
  if (inventory.driver.devices.empty()) {
    return {
        make_finding("kernels-cannot-have-run", {{"file", std::string(path::file_name(file))}})};
  }
  const auto target = inspect::target_of({}, inventory, program->binaries.front().for_windows);
  std::vector<Finding> findings = inspect::judge(file, *program, target, {}).findings;
  std::erase_if(findings, [](const Finding& one) { return one.severity != Severity::error; });
  return findings;
}

std::vector<Finding> judge_run(const Outcome& outcome, const std::string& program,
                               build::WatchedRunner& runner, const Inventory& inventory,
                               std::vector<Finding> obstacles) {
  if (outcome.ending == Ending::not_started) {
    return {make_finding("program-not-started", {{"program", program}}, {outcome.err})};
  }
  if (was_interrupted(outcome)) {
    return {};
  }
  if (outcome.succeeded()) {
    for (Finding& finding : obstacles) {
      finding.severity = Severity::warning;
    }
    return obstacles;
  }
  std::vector<Finding> findings = runner.explain(inventory);
  if (has_error(findings)) {
    return findings;
  }
  // A status that the program chose, for a reason that is not CUDA, needs no comment.
  std::erase_if(findings, [](const Finding& one) { return one.severity == Severity::note; });
  append(findings, std::move(obstacles));
  if (outcome.ending == Ending::signalled) {
    const bool on_windows = inventory.system.platform == Platform::windows;
    findings.push_back(make_finding(
        "program-crashed", {{"name", std::string(path::file_name(program))},
                            {"program", program},
                            {"windows", on_windows ? cmd_quote(path::to_windows(program)) : ""},
                            {"ending", outcome.describe()}}));
  }
  return ranked(findings);
}

}  // namespace

BuildRequest build_request_of(const RunRequest& request) {
  static const Regex python(R"((?:.*[/\\])?(?:python[\d.]*|pytest|torchrun)(?:\.exe)?)");
  return {.path = request.path,
          .toolchain = request.toolchain,
          .out = Channel::err,
          .needs_program = true,
          .is_for_python = !request.words.empty() && python.match(request.words.front())};
}

Result<RunResult> run_project(Host& host, Console& console, const RunRequest& request) {
  return build_project(host, console, build_request_of(request))
      .and_then(
          [&](const BuiltProject& built) { return run_built(host, console, built, request); });
}

Result<RunResult> run_built(Host& host, Console& console, const BuiltProject& built,
                            const RunRequest& request) {
  RunResult result{.build = built.result};
  if (!result.build.succeeded) {
    return result;
  }
  auto command =
      build::choose_invocation(host, built.project, result.build.programs, request.words);
  if (!command) {
    return failure(command.error());
  }
  command->environment = built.environment;
  result.command = command->words;

  const auto program = read_built_program(host, result.build, *command);
  build::Watching watching{.out = request.out, .passes_input = true};
  if (request.out == Channel::out && console.is_terminal(Channel::out)) {
    watching.reads_out = can_line_buffer(host, program);
    if (watching.reads_out) {
      command->words.insert(command->words.begin(), {"stdbuf", "-oL"});
    }
  }
  build::WatchedRunner runner(host, console);
  const Outcome outcome = runner.run(*command, watching);
  const std::string& name = result.command.front();
  result.exit_status = outcome.shell_status();
  result.findings = judge_run(outcome, name, runner, built.inventory,
                              obstacles_to_kernels(name, program, built.inventory));
  return result;
}

}  // namespace cuready
