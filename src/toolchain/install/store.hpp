#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host/console.hpp"
#include "host/host.hpp"
#include "model/installation.hpp"

// The parts under Folders::toolchains(). A part is made in a staging directory of its own and
// arrives by one rename, so that neither a failure nor an installer that outlives a killed cuready
// can leave half of one there.
namespace cuready {

/// Sorted by directory.
std::vector<ToolchainPart> installed_parts(const HostReader& host);

/// The staging directories of installs that failed, were killed or are still running.
std::vector<std::string> unpublished_stagings(const HostReader& host);

/// Where one part is put together.
struct Staging {
  /// Does not exist yet. Once the part is published this is a link to it, which keeps the paths
  /// that packages wrote into their files alive.
  std::string prefix;
  /// For downloads and other temporary files.
  std::string work;
};

/// The right to change the store, held by one cuready at a time.
class ToolchainStore final : public Interface {
 public:
  /// Waits for any other holder, and clears away what a killed one left.
  static Result<std::unique_ptr<ToolchainStore>> open(Host& host, Console& console);

  ToolchainStore(Host& host, std::unique_ptr<FileLock> lock);
  /// Clears away whatever was staged and not published.
  ~ToolchainStore() override;

  Result<Staging> stage(std::string_view name);
  /// Replaces any part of the same name. `part.directory` says where; `part.bytes` is filled in.
  Result<void> publish(const Staging& staging, ToolchainPart& part);
  /// Makes it the one installed last.
  Result<void> renew(const ToolchainPart& part);
  /// Deletes the files that cuready put in `directory`, and moves any others aside.
  Result<void> remove(const std::string& directory);

  /// One note for each time that files were moved aside.
  [[nodiscard]] const std::vector<Finding>& notes() const { return notes_; }

 private:
  Result<void> keep_foreign_files(const std::string& directory);
  void sweep();

  Host* host_;
  std::unique_ptr<FileLock> lock_;
  std::vector<Finding> notes_;
};

}  // namespace cuready
