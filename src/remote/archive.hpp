#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "remote/manifest.hpp"
#include "remote/project_tree.hpp"
#include "util/fingerprint.hpp"

namespace cuready::remote {

/// What SentEntry::contents would be for that entry of `tree`.
Result<std::string> contents_of(const HostReader& local, const ProjectTree& tree,
                                const std::string& name);

/// The same for a file that holds `bytes`.
std::string contents_of(std::string_view bytes);

/// Some entries of a tree as a tar archive, made as it is read. Its arguments must outlive it.
class TreeArchive final : public ByteStream {
 public:
  TreeArchive(const HostReader& local, const ProjectTree& tree, std::span<const std::string> names)
      : local_(&local), tree_(&tree), names_(names) {}

  Result<std::size_t> read(std::span<char> buffer) override;

  /// The entries that are whole in it so far, as they were when they were read.
  [[nodiscard]] const Manifest& written() const { return written_; }
  /// Why it ended early.
  [[nodiscard]] const std::optional<Error>& error() const { return error_; }

 private:
  /// The next bytes, or none after the end.
  Result<std::string> next_piece();
  Result<std::string> begin_member();
  Result<std::string> continue_file();
  void end_member();

  const HostReader* local_;
  const ProjectTree* tree_;
  /// Those not yet written, the current one first.
  std::span<const std::string> names_;
  bool has_ended_ = false;

  std::unique_ptr<SeekableBytes> file_;
  std::uint64_t offset_ = 0;
  Fingerprint contents_;
  SentEntry entry_;

  std::string piece_;
  std::size_t position_ = 0;
  Manifest written_;
  std::optional<Error> error_;
};

}  // namespace cuready::remote
