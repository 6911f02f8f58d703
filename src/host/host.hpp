#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/questions.hpp"
#include "util/byte_source.hpp"
#include "util/interface.hpp"

namespace cuready {

/// What is known of a machine from the moment that it is reached.
struct HostFacts {
  bool is_windows = false;
  /// "x86_64" or "aarch64".
  std::string cpu;
  std::string kernel;
  int cores = 1;
  std::string user;
  std::string host_name;
  std::string working_directory;
  /// The running cuready, or "" on a machine that has none.
  std::string self;
  /// On Windows, which ignores their case, the names are in upper case: "PROGRAMFILES(X86)".
  /// Values are as the system spells them: see host/conventions.hpp.
  Environment environment;
};

/// A machine that can be examined and not changed. Paths follow util/path.hpp.
class HostReader : public Interface {
 public:
  [[nodiscard]] virtual const HostFacts& facts() const = 0;

  /// One answer for each question, in order. The batch runs side by side, and costs a distant
  /// machine one round trip.
  [[nodiscard]] virtual std::vector<Answer> ask_all(std::span<const Question> batch) const = 0;

  /// A file or a pipe, to read once from its start.
  [[nodiscard]] virtual Result<std::unique_ptr<ByteStream>> open_stream(
      const std::string& path) const = 0;
  /// A regular file, to read anywhere.
  [[nodiscard]] virtual Result<std::unique_ptr<SeekableBytes>> open_seekable(
      const std::string& path) const = 0;

  /// A batch of questions of one kind.
  template <class Q>
  [[nodiscard]] std::vector<typename Q::Answer> ask_each(const std::vector<Q>& questions) const {
    std::vector<typename Q::Answer> answers;
    for (Answer& answer : ask_all(std::vector<Question>(questions.begin(), questions.end()))) {
      answers.push_back(std::get<typename Q::Answer>(std::move(answer)));
    }
    return answers;
  }

  template <class Q>
  [[nodiscard]] Q::Answer ask(Q question) const {
    return std::move(ask_each(std::vector<Q>{std::move(question)}).front());
  }
};

using OutputSink = std::function<void(std::string_view)>;

/// Where a running program's output goes. Without a sink, it writes to cuready's own stream.
struct Streams {
  OutputSink out;
  OutputSink err;
  /// Sends its standard error wherever its standard output goes, which keeps their order.
  bool merged = false;
  /// Whether it reads cuready's standard input.
  bool input = false;
};

/// Held until it is destroyed or the process dies.
class FileLock : public Interface {};

enum class Waiting : std::uint8_t { wait, fail_at_once };

/// A machine that can be changed. Users' files are changed through apply/, so that `undo` knows.
class Host : public HostReader {
 public:
  /// Runs to its end with no deadline. Ctrl-C reaches the program, and shows in the outcome.
  virtual Outcome run(const Command& command, const Streams& streams) = 0;

  /// All or nothing, even if cuready is killed. Makes missing directories, writes through a link,
  /// and keeps the mode of a file that exists. `executable` is for a new one.
  virtual Result<void> write_file(const std::string& path, std::string_view bytes,
                                  bool executable) = 0;
  Result<void> write_file(const std::string& path, std::string_view bytes) {
    return write_file(path, bytes, false);
  }

  virtual Result<void> make_directories(const std::string& path) = 0;
  /// A new private directory whose path starts with `prefix`. Makes missing parents.
  virtual Result<std::string> make_unique_directory(const std::string& prefix) = 0;
  virtual Result<void> make_link(const std::string& path, const std::string& target) = 0;
  /// Atomic. Replaces a file, and fails on a directory that holds anything.
  virtual Result<void> rename(const std::string& from, const std::string& to) = 0;
  /// A file, a link or an empty directory. Absence is success.
  virtual Result<void> remove(const std::string& path) = 0;
  /// With all that it holds, following no link. Absence is success.
  virtual Result<void> remove_tree(const std::string& path) = 0;
  /// Excludes other holders of `path`, which is created. Null if it is held and we do not wait.
  virtual Result<std::unique_ptr<FileLock>> lock(const std::string& path, Waiting waiting) = 0;
};

}  // namespace cuready
