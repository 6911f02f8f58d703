#include "build/session.hpp"

#include "compat/causes.hpp"
#include "host/conventions.hpp"
#include "host/interruption.hpp"
#include "util/fingerprint.hpp"
#include "util/lists.hpp"

namespace cuready::build {

std::string Session::toolchain_key() const {
  Fingerprint key;
  key.add(describe(toolchain)).add(toolchain.toolkit.nvcc).add(toolchain.compiler.path);
  for (const char* name : {"CUDA_HOME", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    key.add(variable(name));
  }
  if (toolchain.retargets) {
    key.add("retargets");
  }
  return key.text();
}

std::string Session::variable(std::string_view name) const {
  const auto change = environment.find(name);
  return change == environment.end() ? cuready::variable(host.facts().environment, name)
                                     : change->second.value_or("");
}

WantedGpus Session::gpus() const {
  return cross ? WantedGpus{.archs = toolchain.archs} : wanted_gpus(preparation);
}

Built build_until_fresh(Session& session, ProductWatch& watch, const Command& command) {
  bool succeeded = false;
  do {
    if (const auto saved = watch.before_build(); !saved) {
      return failure(saved.error());
    }
    succeeded = session.step(command);
    watch.after_build();
  } while (succeeded && watch.force_stale());
  return conclude_build(session, watch, succeeded);
}

Built conclude_build(Session& session, ProductWatch& watch, bool succeeded) {
  auto verdict = watch.finish(succeeded);
  if (!verdict) {
    return failure(verdict.error());
  }
  const bool is_good = succeeded && !has_error(verdict->findings);
  append(session.findings, std::move(verdict->findings));
  session.products = std::move(verdict->products);
  return is_good ? std::optional(std::move(verdict->programs)) : std::nullopt;
}

bool Session::step(Command command) {
  if (command.directory.empty()) {
    command.directory = project.root;
  }
  command.environment.insert(environment.begin(), environment.end());
  const std::string line = command_text(host.facts(), command.words);
  console.progress("$ " + line);
  WatchedRunner runner(host, console);
  const Outcome outcome = runner.run(command, {.out = out});
  if (outcome.succeeded()) {
    return true;
  }
  if (outcome.ending == Ending::not_started) {
    findings.push_back(
        make_finding("program-not-started", {{"program", command.words.front()}}, {outcome.err}));
    return false;
  }
  if (!was_interrupted(outcome)) {
    append(findings, runner.explain(preparation.inventory));
  }
  if (!has_error(findings)) {
    findings.push_back(make_finding(
        "build-failed", {{"program", command.words.front()}, {"ending", outcome.describe()}}));
  }
  return false;
}

}  // namespace cuready::build
