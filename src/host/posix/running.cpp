#include <csignal>

#include "host/native/batch.hpp"
#include "host/native/system.hpp"
#include "host/posix/child.hpp"
#include "host/posix/signals.hpp"

namespace cuready::native {
namespace {

using posix::Child;
using posix::DeferredSignals;

/// A signal that would end cuready ends the children first.
void wait_for_any(const std::vector<Child*>& children) {
  std::vector<pollfd> pipes;
  bool one_is_ending = false;
  for (const Child* child : children) {
    const std::size_t before = pipes.size();
    child->watch(pipes);
    one_is_ending = one_is_ending || pipes.size() == before;
  }
  posix::wait_for_output(pipes, one_is_ending);
  if (const int signal = DeferredSignals::take()) {
    for (const Child* child : children) {
      child->send(SIGKILL);
    }
    DeferredSignals::die_by(signal);
  }
}

}  // namespace

std::vector<Outcome> run_captured(std::span<const Command> commands, const HostFacts& facts) {
  const DeferredSignals deferred;
  const auto start = [&](const Command& command, Streams streams) {
    return std::make_unique<Child>(command, facts.environment, std::move(streams),
                                   posix::Group::own);
  };
  return run_batch<Child>(commands, facts.cores, start, wait_for_any);
}

Outcome run_attached(const Command& command, const Streams& streams, const HostFacts& facts) {
  const DeferredSignals deferred;
  Child child(command, facts.environment, streams, posix::Group::ours);
  while (true) {
    if (auto outcome = child.advance()) {
      return std::move(*outcome);
    }
    std::vector<pollfd> pipes;
    child.watch(pipes);
    posix::wait_for_output(pipes, false);
    // The terminal sends its own two signals to the whole group.
    if (const int signal = DeferredSignals::take(); signal == SIGTERM || signal == SIGHUP) {
      child.send(signal);
    }
  }
}

}  // namespace cuready::native
