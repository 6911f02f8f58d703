#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "observe/analysis/profile.hpp"
#include "util/result.hpp"

namespace cuready::verification {

/// Bytes that a run left on the disk, where they stay because they may be gigabytes.
struct StoredFile {
  std::string path;
  std::uint64_t size = 0;
};

/// Gives exactly `count` bytes of a stored file.
using ReadStored = std::function<Result<std::string>(const std::string& path, std::uint64_t offset,
                                                     std::uint64_t count)>;

enum class RunEnding : std::uint8_t { exited, crashed, timed_out, not_started, interrupted };

/// One observed run of a program.
struct RunRecord {
  std::vector<std::string> command;
  RunEnding ending = RunEnding::exited;
  /// As a shell reports it.
  int status = 0;
  Profile profile;
  StoredFile out;
  StoredFile err;
  /// The last lines of both.
  std::vector<std::string> last_lines;
  /// The files that it made or changed, by their paths from where it ran.
  std::map<std::string, StoredFile> written;

  [[nodiscard]] bool succeeded() const { return ending == RunEnding::exited && status == 0; }
};

}  // namespace cuready::verification
