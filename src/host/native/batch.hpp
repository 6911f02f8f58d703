#pragma once

#include <algorithm>
#include <chrono>
#include <list>
#include <memory>
#include <span>
#include <vector>

#include "host/host.hpp"

namespace cuready::native {

/// A child whose output and ending go into an Outcome. A `Child` has advance(), which passes on
/// its output and gives an outcome once it has ended, and abandon(), which kills it.
template <class Child>
class CapturedChild {
 public:
  /// `start(command, streams)` gives a std::unique_ptr<Child>.
  template <class Start>
  CapturedChild(const Start& start, const Command& command, Outcome& outcome)
      : child_(start(command, Streams{.out = keep_in(outcome.out), .err = keep_in(outcome.err)})),
        deadline_(Clock::now() + command.deadline),
        outcome_(&outcome) {}

  Child& child() { return *child_; }

  /// Whether it is over.
  bool advance() {
    if (const auto ended = child_->advance()) {
      outcome_->ending = ended->ending;
      outcome_->status = ended->status;
      outcome_->err += ended->err;
      return true;
    }
    if (Clock::now() < deadline_) {
      return false;
    }
    child_->abandon();
    outcome_->ending = Ending::timed_out;
    return true;
  }

 private:
  using Clock = std::chrono::steady_clock;

  static OutputSink keep_in(std::string& text) {
    return [&text](std::string_view bytes) {
      constexpr std::size_t limit = std::size_t{16} << 20U;
      text.append(bytes.substr(0, limit - text.size()));
    };
  }

  std::unique_ptr<Child> child_;
  Clock::time_point deadline_;
  Outcome* outcome_;
};

/// Runs the commands side by side. `wait(children)` sleeps until one of them may have news.
template <class Child, class Start, class Wait>
std::vector<Outcome> run_batch(std::span<const Command> commands, int cores, const Start& start,
                               const Wait& wait) {
  // More than the cores, because a probe mostly waits.
  const auto width = static_cast<std::size_t>(std::clamp(cores * 4, 8, 64));
  std::vector<Outcome> outcomes(commands.size());
  std::list<CapturedChild<Child>> running;
  for (std::size_t next = 0; next < commands.size() || !running.empty();) {
    for (; next < commands.size() && running.size() < width; ++next) {
      running.emplace_back(start, commands[next], outcomes[next]);
    }
    std::vector<Child*> children;
    for (CapturedChild<Child>& captured : running) {
      children.push_back(&captured.child());
    }
    wait(children);
    running.remove_if([](CapturedChild<Child>& captured) { return captured.advance(); });
  }
  return outcomes;
}

}  // namespace cuready::native
