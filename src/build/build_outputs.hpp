#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "build/product_record.hpp"
#include "build/products.hpp"

namespace cuready::build {

struct WatchedBuild {
  /// Absolute, as are all paths here.
  std::string root;
  std::vector<std::string> command;
  WantedGpus gpus;
  /// Where what it learns is kept for the next build. With "" nothing is.
  std::string record_directory;
  /// For a build that cuready runs CMake for: its folder. Other CMake folders are then left alone.
  std::string cmake_directory;
  /// Whether the build system itself notices every edit, as CMake and MSBuild do.
  bool tracks_edits = false;
  /// Those that earlier builds are known to have made.
  std::vector<std::string> earlier_programs;
};

/// The compiled files of a tree, and which of them its builds have written. It only looks.
class BuildOutputs {
 public:
  BuildOutputs(const HostReader& host, WatchedBuild build);

  /// Lists the tree again. Nothing else here notices a change until then.
  void list();
  /// The same after a build, to which it puts down each change since the last listing.
  void note_written();
  /// Forgets that a build wrote the files that are gone, but for those in `withdrawn`.
  void forget_removed(const PathSet& withdrawn);
  /// Marks files that the build does not make.
  void mark_foreign(const PathSet& files);
  /// After a failure, what seemed foreign must be looked at again.
  ProductRecord record(bool build_succeeded);

  [[nodiscard]] const WatchedBuild& build() const { return build_; }
  [[nodiscard]] const TreeListing& listing() const { return listing_; }
  [[nodiscard]] const PathSet& written_last() const { return written_last_; }
  /// Whether any build is known to have written the file.
  [[nodiscard]] bool is_own(const std::string& path) const {
    return record_.written.contains(path);
  }
  /// The files of any kind that are still as a build left them.
  [[nodiscard]] PathSet generated() const { return unchanged_among(record_.written, listing_); }

  /// Null for a file that is no binary.
  const Product* product_at(const std::string& path);
  /// The compiled files of one kind, or of both, that are not known to be foreign.
  PathSet all(std::optional<OutputKind> kind = std::nullopt);
  std::vector<Product> own_products();
  std::vector<std::string> own_programs();
  /// Those that have no code for the GPUs or are older than an input, with what goes into them.
  PathSet stale();

 private:
  [[nodiscard]] std::string build_key() const;
  /// Those that a build is known to have written. If there are none, any may be this build's.
  PathSet own(OutputKind kind);

  const HostReader* host_;
  WatchedBuild build_;
  std::vector<std::string> places_;
  ProductRecord record_;
  TreeListing listing_;
  PathSet written_last_;
  /// The sources and build files that have changed during one build.
  PathSet changed_once_;
  std::map<std::string, std::optional<Product>> read_;
};

}  // namespace cuready::build
