#include "host/posix/running.hpp"

#include <algorithm>
#include <csignal>
#include <list>

#include "host/posix/child.hpp"
#include "host/posix/signals.hpp"

namespace cuready::posix {
namespace {

using Clock = std::chrono::steady_clock;

OutputSink keep_in(std::string& text) {
  return [&text](std::string_view bytes) {
    constexpr std::size_t limit = std::size_t{16} << 20U;
    text.append(bytes.substr(0, limit - text.size()));
  };
}

/// A child whose output and ending go into an Outcome.
class CapturedChild {
 public:
  CapturedChild(const Command& command, const Environment& base, Outcome& outcome)
      : child_(command, base, {.out = keep_in(outcome.out), .err = keep_in(outcome.err)},
               Group::own),
        deadline_(Clock::now() + command.deadline),
        outcome_(&outcome) {}

  Child& child() { return child_; }

  /// Whether it is over.
  bool advance() {
    if (const auto ended = child_.advance()) {
      outcome_->ending = ended->ending;
      outcome_->status = ended->status;
      outcome_->err += ended->err;
      return true;
    }
    if (Clock::now() < deadline_) {
      return false;
    }
    child_.abandon();
    outcome_->ending = Ending::timed_out;
    return true;
  }

 private:
  Child child_;
  Clock::time_point deadline_;
  Outcome* outcome_;
};

void wait_for_any(std::list<CapturedChild>& running) {
  std::vector<pollfd> pipes;
  bool one_is_ending = running.empty();
  for (CapturedChild& captured : running) {
    const std::size_t before = pipes.size();
    captured.child().watch(pipes);
    one_is_ending = one_is_ending || pipes.size() == before;
  }
  wait_for_output(pipes, one_is_ending);
}

}  // namespace

std::vector<Outcome> run_captured(std::span<const Command> commands, const HostFacts& facts) {
  // More than the cores, because a probe mostly waits.
  const auto width = static_cast<std::size_t>(std::clamp(facts.cores * 4, 8, 64));
  const DeferredSignals deferred;
  std::vector<Outcome> outcomes(commands.size());
  std::list<CapturedChild> running;
  for (std::size_t next = 0; next < commands.size() || !running.empty();) {
    for (; next < commands.size() && running.size() < width; ++next) {
      running.emplace_back(commands[next], facts.environment, outcomes[next]);
    }
    wait_for_any(running);
    if (const int signal = DeferredSignals::take()) {
      for (CapturedChild& captured : running) {
        captured.child().send(SIGKILL);
      }
      DeferredSignals::die_by(signal);
    }
    running.remove_if([](CapturedChild& captured) { return captured.advance(); });
  }
  return outcomes;
}

Outcome run_attached(const Command& command, const Streams& streams, const HostFacts& facts) {
  const DeferredSignals deferred;
  Child child(command, facts.environment, streams, Group::ours);
  while (true) {
    if (auto outcome = child.advance()) {
      return std::move(*outcome);
    }
    std::vector<pollfd> pipes;
    child.watch(pipes);
    wait_for_output(pipes, false);
    // The terminal sends its own two signals to the whole group.
    if (const int signal = DeferredSignals::take(); signal == SIGTERM || signal == SIGHUP) {
      child.send(signal);
    }
  }
}

}  // namespace cuready::posix
