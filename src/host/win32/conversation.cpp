#include "host/conversation.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <csignal>
#include <deque>
#include <future>
#include <optional>
#include <thread>

#include "host/win32/child.hpp"

namespace cuready {
namespace {

std::atomic<bool>& interrupt_is_pending() {
  static constinit std::atomic<bool> pending = false;
  return pending;
}

BOOL WINAPI note_interrupt(DWORD event) {
  const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  interrupt_is_pending() = is_key;
  return is_key ? TRUE : FALSE;
}

/// The next piece of cuready's standard input. Windows cannot wait for a file or a pipe to have
/// one, so a thread reads it, and stays blocked if none ever comes.
std::future<std::string> read_input_ahead() {
  std::packaged_task<std::string()> read([] {
    std::array<char, 1U << 14U> piece{};
    const auto count = win32::read_some(::GetStdHandle(STD_INPUT_HANDLE), piece, "standard input");
    return std::string(piece.data(), count.value_or(0));
  });
  auto piece = read.get_future();
  std::thread(std::move(read)).detach();
  return piece;
}

class WindowsConversation final : public Conversation {
 public:
  explicit WindowsConversation(const Command& command)
      : child_(command, {.out = queue_as(Event::Kind::out), .err = queue_as(Event::Kind::err)},
               win32::Role::partner),
        outcome_(child_.advance()) {}
  ~WindowsConversation() override { ::SetConsoleCtrlHandler(note_interrupt, FALSE); }

  [[nodiscard]] const std::optional<Outcome>& outcome() const { return outcome_; }

  bool send(std::string_view bytes) override {
    return win32::write_all(child_.input().get(), bytes);
  }
  void close_input() override { child_.input().close(); }

  Event receive(std::chrono::milliseconds patience, bool wants_input) override {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (true) {
      if (auto event = ready_event(wants_input)) {
        return std::move(*event);
      }
      if (std::chrono::steady_clock::now() >= deadline) {
        return {};
      }
      win32::Child::wait_for_any({&child_});
    }
  }

  void catch_interrupts(bool on) override {
    interrupt_is_pending() = false;
    ::SetConsoleCtrlHandler(note_interrupt, on ? TRUE : FALSE);
  }

 private:
  OutputSink queue_as(Event::Kind kind) {
    return [this, kind](std::string_view bytes) {
      output_.push_back({.kind = kind, .bytes = std::string(bytes)});
    };
  }

  std::optional<Event> ready_event(bool wants_input) {
    if (interrupt_is_pending().exchange(false)) {
      return Event{.kind = Event::Kind::interrupt, .number = SIGINT};
    }
    if (output_.empty()) {
      outcome_ = child_.advance();
    }
    if (!output_.empty()) {
      Event event = std::move(output_.front());
      output_.pop_front();
      return event;
    }
    if (outcome_) {
      return Event{.kind = Event::Kind::ended, .number = outcome_->shell_status()};
    }
    return wants_input ? ready_input() : std::nullopt;
  }

  std::optional<Event> ready_input() {
    if (!next_input_.valid()) {
      next_input_ = read_input_ahead();
    }
    if (next_input_.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
      return std::nullopt;
    }
    return Event{.kind = Event::Kind::input, .bytes = next_input_.get()};
  }

  std::deque<Event> output_;
  win32::Child child_;
  std::optional<Outcome> outcome_;
  std::future<std::string> next_input_;
};

}  // namespace

Result<std::unique_ptr<Conversation>> start_conversation(const Command& command,
                                                         const Environment& environment,
                                                         Prompts /*prompts*/) {
  // It shares our console in any case, and only its own options keep it from asking there.
  Command whole = command;
  whole.environment.insert(environment.begin(), environment.end());
  auto conversation = std::make_unique<WindowsConversation>(whole);
  if (const auto& outcome = conversation->outcome();
      outcome && outcome->ending == Ending::not_started) {
    return failure(outcome->status == 127 ? ErrorKind::absent : ErrorKind::failed,
                   fmt::format("{} {}", command.words.front(), outcome->describe()));
  }
  return conversation;
}

}  // namespace cuready
