#include "host/posix/child.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>
#include <tuple>

namespace cuready::posix {
namespace {

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Pipe make_pipe() {
  std::array<int, 2> ends = {-1, -1};
  std::ignore = ::pipe2(ends.data(), O_CLOEXEC);
  return {.reader = Descriptor(ends[0]), .writer = Descriptor(ends[1])};
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) {
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> as_assignments(const Environment& environment) {
  std::vector<std::string> assignments;
  for (const auto& [name, value] : environment) {
    assignments.emplace_back(name).append("=").append(value);
  }
  return assignments;
}

/// In the forked process. Returns only if the program could not be started, with errno set.
void become(const Command& command, const Environment& base, const Streams& streams,
            const std::array<Pipe, 2>& output) {
  if (!streams.input) {
    ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  }
  if (output[0].writer) {
    ::dup2(output[0].writer.get(), STDOUT_FILENO);
  }
  if (streams.merged || output[1].writer) {
    ::dup2(streams.merged ? STDOUT_FILENO : output[1].writer.get(), STDERR_FILENO);
  }
  if (!command.directory.empty() && ::chdir(command.directory.c_str()) != 0) {
    return;
  }
  auto words = command.words;
  auto assignments = as_assignments(changed(base, command.environment));
  auto variables = null_terminated(assignments);
  const auto arguments = null_terminated(words);
  environ = variables.data();  // execvp searches the PATH that it finds here.
  errno = ENOENT;
  if (!words.empty()) {
    ::execvp(arguments.front(), arguments.data());
  }
}

Outcome not_started(int code) {
  return {.ending = Ending::not_started,
          .status = code == ENOENT ? 127 : 126,
          .err = std::generic_category().message(code)};
}

}  // namespace

Child::Child(const Command& command, const Environment& base, Streams streams, Group group)
    : streams_(std::move(streams)), group_(group) {
  std::array<Pipe, 2> output = {streams_.out ? make_pipe() : Pipe(),
                                streams_.err && !streams_.merged ? make_pipe() : Pipe()};
  // A successful exec closes this pipe; a failed one sends errno through it.
  Pipe report = make_pipe();
  id_ = report.reader ? ::fork() : -1;
  if (id_ < 0) {
    outcome_ = not_started(errno);
    return;
  }
  if (id_ == 0) {
    if (group == Group::own) {
      ::setpgid(0, 0);
    }
    become(command, base, streams_, output);
    const int code = errno;
    std::ignore = ::write(report.writer.get(), &code, sizeof code);
    ::_exit(127);
  }
  report.writer.close();
  if (int code = 0; ::read(report.reader.get(), &code, sizeof code) == sizeof code) {
    ::waitpid(id_, nullptr, 0);
    outcome_ = not_started(code);
    return;
  }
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
    outcome_ = WIFSIGNALED(status)
                   ? Outcome{.ending = Ending::signalled, .status = WTERMSIG(status)}
                   : Outcome{.ending = Ending::exited, .status = WEXITSTATUS(status)};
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
