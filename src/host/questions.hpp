#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "model/environment.hpp"
#include "util/result.hpp"

// What can be asked of a machine, as plain values, so that many questions can travel together.
namespace cuready {

enum class FileKind : std::uint8_t { regular, directory, other };

struct FileInfo {
  std::string path;
  /// With every link resolved. The fields below describe that file.
  std::string real_path;
  FileKind kind = FileKind::regular;
  /// Whether `path` itself is a symbolic link.
  bool is_link = false;
  std::uint64_t size = 0;
  /// Since the epoch, by that machine's clock.
  std::chrono::nanoseconds modified{};
  /// What this user may do.
  bool readable = true;
  bool writable = true;
  bool executable = false;
};

enum class Ending : std::uint8_t { exited, signalled, timed_out, not_started };

/// How a program ended.
struct Outcome {
  Ending ending = Ending::exited;
  /// The exit status or the signal's number. For one not started: 127 if absent, else 126.
  int status = 0;
  std::string out;
  /// For one not started, the reason.
  std::string err;

  [[nodiscard]] bool succeeded() const { return ending == Ending::exited && status == 0; }
  /// As a shell reports it: 128 plus the signal for a program that was killed.
  [[nodiscard]] int shell_status() const;
  /// "exited with status 2", "crashed with signal 11", "did not finish in time"...
  [[nodiscard]] std::string describe() const;
};

/// A whole regular file. One larger than `limit` is `unreadable`.
struct ReadFile {
  using Answer = Result<std::string>;
  std::string path;
  std::uint64_t limit = std::uint64_t{64} << 20U;
};

/// A link to nothing is `absent`.
struct StatFile {
  using Answer = Result<FileInfo>;
  std::string path;
};

/// What matches `pattern` ("cuda-*/bin/nvcc") under `directory`, sorted by path. Only `pattern`
/// has wildcards; its `*` stays within one name. A missing directory has no matches.
struct FindFiles {
  using Answer = Result<std::vector<FileInfo>>;
  std::string directory;
  std::string pattern;
};

/// Everything under `root` that is no directory, sorted by path. Links are listed, not entered.
struct ListTree {
  using Answer = Result<std::vector<FileInfo>>;
  std::string root;
  /// Names of directories to leave out, with `*` as a wildcard.
  std::vector<std::string> skipped;
  /// A tree with more files is `unreadable`.
  std::size_t limit = 1'000'000;
};

/// A program to run, without a shell. As a question it has no input, its output is kept up to
/// 16 MiB a stream, and at the deadline it is killed with all that it started.
struct Command {
  using Answer = Outcome;
  /// A first word without a slash is looked up on the command's own PATH.
  std::vector<std::string> words;
  /// "" is the current one.
  std::string directory;
  EnvironmentChanges environment;
  std::chrono::milliseconds deadline = std::chrono::seconds(10);
};

/// Runs payload/driver_query.c in a process of its own.
struct AskDriver {
  using Answer = Outcome;
  std::chrono::milliseconds deadline = std::chrono::seconds(20);
};

struct RegistryKey {
  /// By name in upper case, as an Environment has them on Windows. Text has its %VARIABLES%
  /// expanded, and a number is in decimal. Other types are left out.
  Environment values;
  /// The names of the keys directly under it, sorted.
  std::vector<std::string> subkeys;
};

/// A key of Windows' registry, in its 64-bit view. Every key is `absent` on other systems.
struct ReadRegistry {
  using Answer = Result<RegistryKey>;
  /// Starts with HKLM or HKCU, and has `/` between names: "HKLM/SOFTWARE/NVIDIA Corporation".
  std::string key;
};

using Question =
    std::variant<ReadFile, StatFile, FindFiles, ListTree, Command, AskDriver, ReadRegistry>;
using Answer = std::variant<Result<std::string>, Result<FileInfo>, Result<std::vector<FileInfo>>,
                            Outcome, Result<RegistryKey>>;

/// The answer of a machine that lacks the key, or has no registry.
ReadRegistry::Answer absent_key(const ReadRegistry& question);

}  // namespace cuready
