#include "host/posix/signals.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <tuple>

namespace cuready::posix {
namespace {

constexpr std::array ending_signals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

std::atomic<int>& noted_signal() {
  static constinit std::atomic<int> signal = 0;
  return signal;
}

void note_signal(int signal) {
  noted_signal() = signal;
}

/// A signal that is ignored, as under nohup, stays ignored.
void handle_ending_signals(void (*handler)(int)) {
  for (const int signal : ending_signals) {
    struct sigaction action{};
    ::sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) {
      action = {};
      action.sa_handler = handler;
      ::sigaction(signal, &action, nullptr);
    }
  }
}

}  // namespace

DeferredSignals::DeferredSignals() {
  noted_signal() = 0;
  handle_ending_signals(note_signal);
}

DeferredSignals::~DeferredSignals() {
  handle_ending_signals(SIG_DFL);
}

int DeferredSignals::take() {
  return noted_signal().exchange(0);
}

void DeferredSignals::die_by(int signal) {
  handle_ending_signals(SIG_DFL);
  std::ignore = std::raise(signal);
  std::_Exit(128 + signal);
}

}  // namespace cuready::posix
