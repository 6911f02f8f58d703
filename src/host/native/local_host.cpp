#include "host/native/local_host.hpp"

#include "host/local.hpp"
#include "host/native/neutral_command.hpp"
#include "host/native/regular_file.hpp"
#include "host/native/searching.hpp"
#include "host/native/system.hpp"
#include "util/lists.hpp"

extern "C" int cuready_driver_query();

namespace cuready {
namespace {

class LocalHost final : public Host {
 public:
  [[nodiscard]] const HostFacts& facts() const override { return facts_; }

  [[nodiscard]] std::vector<Answer> ask_all(std::span<const Question> batch) const override {
    std::vector<Answer> answers;
    std::vector<Command> commands;
    const auto run_later = [&](Command command) -> Answer {
      commands.push_back(native::neutral_command(std::move(command), facts_));
      return Outcome();
    };
    const Overloaded answer{
        [](const ReadFile& read) -> Answer { return native::read_file(read); },
        [](const StatFile& stat) -> Answer { return native::stat_file(stat.path); },
        [](const FindFiles& find) -> Answer { return native::find_files(find); },
        [](const ListTree& list) -> Answer { return native::list_tree(list); },
        [](const ReadRegistry& read) -> Answer { return native::read_registry(read); },
        [&](const Command& command) { return run_later(command); },
        [&](const AskDriver& ask) {
          return run_later({.words = {facts_.self, std::string(driver_query_argument)},
                            .deadline = ask.deadline});
        },
    };
    for (const Question& question : batch) {
      answers.push_back(std::visit(answer, question));
    }
    auto outcomes = native::run_captured(commands, facts_);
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
    return native::open_stream(path);
  }
  [[nodiscard]] Result<std::unique_ptr<SeekableBytes>> open_seekable(
      const std::string& path) const override {
    return native::open_seekable(path);
  }

  Outcome run(const Command& command, const Streams& streams) override {
    return native::run_attached(command, streams, facts_);
  }
  Result<void> write_file(const std::string& path, std::string_view bytes,
                          bool executable) override {
    return native::write_file(path, bytes, executable);
  }
  Result<void> make_directories(const std::string& path) override {
    return native::make_directories(path);
  }
  Result<std::string> make_unique_directory(const std::string& prefix) override {
    return native::make_unique_directory(prefix);
  }
  Result<void> make_link(const std::string& path, const std::string& target) override {
    return native::make_link(path, target);
  }
  Result<void> rename(const std::string& from, const std::string& to) override {
    return native::rename(from, to);
  }
  Result<void> remove(const std::string& path) override { return native::remove(path); }
  Result<void> remove_tree(const std::string& path) override { return native::remove_tree(path); }
  Result<std::unique_ptr<FileLock>> lock(const std::string& path, Waiting waiting) override {
    return native::lock(path, waiting);
  }

 private:
  HostFacts facts_ = native::local_facts();
};

}  // namespace

bool native::is_local(const HostReader& host) {
  return dynamic_cast<const LocalHost*>(&host) != nullptr;
}

std::unique_ptr<Host> open_local_host() {
  return std::make_unique<LocalHost>();
}

int run_driver_query() {
  return cuready_driver_query();
}

}  // namespace cuready
