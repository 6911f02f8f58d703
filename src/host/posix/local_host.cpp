#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "host/local.hpp"
#include "host/posix/reading.hpp"
#include "host/posix/running.hpp"
#include "host/posix/writing.hpp"
#include "util/lists.hpp"

extern "C" int cuready_driver_query();

namespace cuready {
namespace {

std::string real_path_of(const std::string& path) {
  const auto file = posix::stat_file(path);
  return file ? file->real_path : "";
}

HostFacts local_facts() {
  utsname system{};
  ::uname(&system);
  const passwd* const account = ::getpwuid(::geteuid());
  HostFacts facts{
      .cpu = static_cast<const char*>(system.machine),
      .kernel = static_cast<const char*>(system.release),
      .cores = std::max(1, static_cast<int>(std::thread::hardware_concurrency())),
      .user = account != nullptr ? account->pw_name : "",
      .host_name = static_cast<const char*>(system.nodename),
      .working_directory = real_path_of("."),
      .self = real_path_of("/proc/self/exe"),
  };
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    if (const auto equals = assignment.find('='); equals != std::string_view::npos) {
      facts.environment.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
    }
  }
  return facts;
}

class PosixHost final : public Host {
 public:
  [[nodiscard]] const HostFacts& facts() const override { return facts_; }

  [[nodiscard]] std::vector<Answer> ask_all(std::span<const Question> batch) const override {
    std::vector<Answer> answers;
    std::vector<Command> commands;
    const auto run_later = [&](Command command) -> Answer {
      commands.push_back(std::move(command));
      return Outcome();
    };
    const Overloaded answer{
        [](const ReadFile& read) -> Answer { return posix::read_file(read); },
        [](const StatFile& stat) -> Answer { return posix::stat_file(stat.path); },
        [](const FindFiles& find) -> Answer { return posix::find_files(find); },
        [](const ListTree& list) -> Answer { return posix::list_tree(list); },
        [](const ReadRegistry& read) -> Answer { return absent_key(read); },
        [&](const Command& command) { return run_later(command); },
        [&](const AskDriver& ask) {
          return run_later({.words = {facts_.self, std::string(driver_query_argument)},
                            .deadline = ask.deadline});
        },
    };
    for (const Question& question : batch) {
      answers.push_back(std::visit(answer, question));
    }
    auto outcomes = posix::run_captured(commands, facts_);
    auto next = outcomes.begin();
    for (Answer& slot : answers) {
      if (std::holds_alternative<Outcome>(slot)) {
        slot = std::move(*next++);
      }
    }
    return answers;
  }

  [[nodiscard]] Result<std::unique_ptr<ByteStream>> open_stream(
      const std::string& path) const override {
    return posix::open_stream(path);
  }
  [[nodiscard]] Result<std::unique_ptr<SeekableBytes>> open_seekable(
      const std::string& path) const override {
    return posix::open_seekable(path);
  }

  Outcome run(const Command& command, const Streams& streams) override {
    return posix::run_attached(command, streams, facts_);
  }
  Result<void> write_file(const std::string& path, std::string_view bytes,
                          bool executable) override {
    return posix::write_file(path, bytes, executable);
  }
  Result<void> make_directories(const std::string& path) override {
    return posix::make_directories(path);
  }
  Result<std::string> make_unique_directory(const std::string& prefix) override {
    return posix::make_unique_directory(prefix);
  }
  Result<void> make_link(const std::string& path, const std::string& target) override {
    return posix::make_link(path, target);
  }
  Result<void> rename(const std::string& from, const std::string& to) override {
    return posix::rename(from, to);
  }
  Result<void> remove(const std::string& path) override { return posix::remove(path); }
  Result<void> remove_tree(const std::string& path) override { return posix::remove_tree(path); }
  Result<std::unique_ptr<FileLock>> lock(const std::string& path, Waiting waiting) override {
    return posix::lock(path, waiting);
  }

 private:
  HostFacts facts_ = local_facts();
};

}  // namespace

std::unique_ptr<Host> open_local_host() {
  return std::make_unique<PosixHost>();
}

int run_driver_query() {
  return cuready_driver_query();
}

}  // namespace cuready
