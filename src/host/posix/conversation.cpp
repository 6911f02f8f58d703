#include "host/conversation.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <optional>
#include <thread>
#include <tuple>

#include "host/posix/signals.hpp"
#include "host/posix/spawn.hpp"

namespace cuready {
namespace {

using posix::Descriptor;

/// A program that may prompt must stay in the terminal's group, where Ctrl-C lands. ssh respects an
/// ignored signal on a connection of its own, and only a blocked one on a shared connection.
void shield_from_terminal(Prompts prompts) {
  if (prompts == Prompts::never) {
    ::setsid();
    return;
  }
  sigset_t typed;
  ::sigemptyset(&typed);
  for (const int signal : {SIGINT, SIGQUIT}) {
    std::ignore = std::signal(signal, SIG_IGN);
    ::sigaddset(&typed, signal);
  }
  ::sigprocmask(SIG_BLOCK, &typed, nullptr);
}

/// What is ready, "" at the end, or nothing if it would have to wait.
std::optional<std::string> read_ready(int descriptor) {
  std::string bytes(std::size_t{1} << 16U, '\0');
  const ssize_t count = ::read(descriptor, bytes.data(), bytes.size());
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
    return std::nullopt;
  }
  bytes.resize(count < 0 ? 0 : static_cast<std::size_t>(count));
  return bytes;
}

/// Whether reading standard input is safe: a job in the background is stopped if it reads its
/// terminal.
bool may_read_input() {
  const pid_t foreground = ::tcgetpgrp(STDIN_FILENO);
  return foreground < 0 || foreground == ::getpgrp();
}

class PosixConversation final : public Conversation {
 public:
  PosixConversation(pid_t id, Descriptor input, std::array<Descriptor, 2> output)
      : id_(id), input_(std::move(input)), output_(std::move(output)) {
    for (const Descriptor& pipe : output_) {
      ::fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
    }
  }

  ~PosixConversation() override {
    for (const int signal : {SIGTERM, SIGKILL}) {
      if (!has_ended()) {
        ::kill(id_, signal);
      }
      for (int attempt = 0; attempt < 250 && !has_ended(); ++attempt) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
      }
    }
  }

  bool send(std::string_view bytes) override {
    while (!bytes.empty()) {
      const ssize_t count = ::send(input_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (count < 0 && errno != EINTR) {
        return false;
      }
      bytes.remove_prefix(count < 0 ? 0 : static_cast<std::size_t>(count));
    }
    return true;
  }

  void close_input() override { ::shutdown(input_.get(), SHUT_RDWR); }

  Event receive(std::chrono::milliseconds patience, bool wants_input) override {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    do {
      if (const int signal = deferred_ ? posix::DeferredSignals::take() : 0) {
        return {.kind = Event::Kind::interrupt, .number = signal};
      }
      // Something that it started may hold the pipes for longer, so their end is not waited for.
      const bool ended = has_ended();
      if (auto event = next_ready(ended, wants_input && may_read_input())) {
        return std::move(*event);
      }
      if (ended) {
        return {.kind = Event::Kind::ended, .number = *status_};
      }
    } while (std::chrono::steady_clock::now() < deadline);
    return {};
  }

  void catch_interrupts(bool on) override {
    deferred_.reset();
    if (on) {
      deferred_.emplace();
    }
  }

 private:
  bool has_ended() {
    if (int status = 0; !status_ && ::waitpid(id_, &status, WNOHANG) != 0) {
      status_ = posix::outcome_of_wait(status).shell_status();
    }
    return status_.has_value();
  }

  /// The three sources take turns, so that a flood on one does not starve another.
  std::optional<Event> next_ready(bool ended, bool wants_input) {
    constexpr std::array kinds = {Event::Kind::out, Event::Kind::err, Event::Kind::input};
    const auto watch = [](int descriptor) { return pollfd{descriptor, POLLIN, 0}; };
    std::array sources = {watch(output_[0].get()), watch(output_[1].get()),
                          watch(wants_input ? STDIN_FILENO : -1)};
    const int pause = output_[0] && output_[1] ? 20 : 1;
    ::poll(sources.data(), sources.size(), ended ? 0 : pause);
    for (std::size_t step = 0; step < sources.size(); ++step) {
      turn_ = (turn_ + 1) % sources.size();
      const pollfd& source = sources.at(turn_);
      auto bytes = source.revents != 0 ? read_ready(source.fd) : std::nullopt;
      if (bytes && bytes->empty() && turn_ < output_.size()) {
        output_.at(turn_).close();
      } else if (bytes) {
        return Event{.kind = kinds.at(turn_), .bytes = std::move(*bytes)};
      }
    }
    return std::nullopt;
  }

  pid_t id_;
  Descriptor input_;
  std::array<Descriptor, 2> output_;
  std::size_t turn_ = 0;
  std::optional<int> status_;
  std::optional<posix::DeferredSignals> deferred_;
};

}  // namespace

Result<std::unique_ptr<Conversation>> start_conversation(const Command& command,
                                                         const Environment& environment,
                                                         Prompts prompts) {
  // A socket, because writing to a pipe that nobody reads would raise SIGPIPE.
  std::array<int, 2> ends = {-1, -1};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return failure(posix::write_error("start", command.words.front()));
  }
  posix::Pipe input{.reader = Descriptor(ends[0]), .writer = Descriptor(ends[1])};
  posix::Pipe out = posix::make_pipe();
  posix::Pipe err = posix::make_pipe();
  const auto id = posix::spawn(command, environment, [&] {
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    shield_from_terminal(prompts);
    ::dup2(input.reader.get(), STDIN_FILENO);
    ::dup2(out.writer.get(), STDOUT_FILENO);
    ::dup2(err.writer.get(), STDERR_FILENO);
  });
  if (!id) {
    return failure(id.error().status == 127 ? ErrorKind::absent : ErrorKind::failed,
                   fmt::format("cannot start {}: {}", command.words.front(), id.error().err));
  }
  return std::make_unique<PosixConversation>(
      *id, std::move(input.writer), std::array{std::move(out.reader), std::move(err.reader)});
}

}  // namespace cuready
