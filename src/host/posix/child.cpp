#include "host/posix/child.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "host/posix/spawn.hpp"

namespace cuready::posix {
namespace {

/// In the forked process.
void attach_streams(const Streams& streams, const std::array<Pipe, 2>& output) {
  if (!streams.input) {
    ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  }
  if (output[0].writer) {
    ::dup2(output[0].writer.get(), STDOUT_FILENO);
  }
  if (streams.merged || output[1].writer) {
    ::dup2(streams.merged ? STDOUT_FILENO : output[1].writer.get(), STDERR_FILENO);
  }
}

}  // namespace

Child::Child(const Command& command, const Environment& base, Streams streams, Group group)
    : streams_(std::move(streams)), group_(group) {
  std::array<Pipe, 2> output = {streams_.out ? make_pipe() : Pipe(),
                                streams_.err && !streams_.merged ? make_pipe() : Pipe()};
  const auto started = spawn(command, base, [&] {
    if (group == Group::own) {
      ::setpgid(0, 0);
    }
    attach_streams(streams_, output);
  });
  if (!started) {
    outcome_ = started.error();
    return;
  }
  id_ = *started;
  for (std::size_t i = 0; i < pipes_.size(); ++i) {
    pipes_.at(i) = std::move(output.at(i).reader);
    ::fcntl(pipes_.at(i).get(), F_SETFL, O_NONBLOCK);
  }
}

void Child::watch(std::vector<pollfd>& pipes) const {
  for (const Descriptor& pipe : pipes_) {
    if (pipe) {
      pipes.push_back({.fd = pipe.get(), .events = POLLIN, .revents = 0});
    }
  }
}

void Child::drain() {
  // One read takes all that a pipe holds, and a flood cannot keep us from a deadline.
  std::array<char, 1U << 16U> buffer{};
  for (std::size_t i = 0; i < pipes_.size(); ++i) {
    Descriptor& pipe = pipes_.at(i);
    const ssize_t count = pipe ? ::read(pipe.get(), buffer.data(), buffer.size()) : 0;
    if (count > 0) {
      const OutputSink& sink = i == 0 ? streams_.out : streams_.err;
      sink(std::string_view(buffer.data(), static_cast<std::size_t>(count)));
    } else if (count == 0) {
      pipe.close();
    }
  }
}

std::optional<Outcome> Child::advance() {
  if (int status = 0; !outcome_ && ::waitpid(id_, &status, WNOHANG) != 0) {
    outcome_ = outcome_of_wait(status);
  }
  drain();
  return outcome_;
}

void Child::send(int signal) const {
  if (!outcome_) {
    ::kill(group_ == Group::own ? -id_ : id_, signal);
  }
}

void Child::abandon() {
  send(SIGKILL);
  for (int attempt = 0; attempt < 50 && !advance(); ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

void wait_for_output(std::vector<pollfd>& pipes, bool one_is_ending) {
  ::poll(pipes.data(), pipes.size(), one_is_ending ? 1 : 20);
}

}  // namespace cuready::posix
