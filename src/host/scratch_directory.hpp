#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "host/host.hpp"

namespace cuready {

/// A private directory that is removed with this object.
class ScratchDirectory final : public Interface {
 public:
  /// Its path starts with `prefix`. On this machine it first removes the abandoned ones that do.
  static Result<std::unique_ptr<ScratchDirectory>> create(Host& host, const std::string& prefix);
  /// In the machine's temporary folder.
  static Result<std::unique_ptr<ScratchDirectory>> create(Host& host);

  ScratchDirectory(Host& host, std::string path) : host_(&host), path_(std::move(path)) {}
  ~ScratchDirectory() override;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  Host* host_;
  std::string path_;
  /// A lock on a file beside the directory tells other processes that it is in use.
  std::unique_ptr<FileLock> lock_;
};

/// The scratch directories whose paths start with `prefix` and whose process was killed.
std::vector<std::string> abandoned_scratch_directories(Host& host, const std::string& prefix);
/// The prefix of those in the temporary folder.
std::string temporary_scratch_prefix(const HostFacts& facts);
Result<void> remove_scratch_directory(Host& host, const std::string& path);

}  // namespace cuready
