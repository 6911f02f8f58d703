#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "build/forced_rebuild.hpp"
#include "build/overwrite_guard.hpp"
#include "build/product_record.hpp"
#include "build/products.hpp"
#include "host/console.hpp"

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

struct ProductVerdict {
  /// The programs, libraries, wheels and bare GPU code of this build.
  std::vector<Product> products;
  /// The paths of its executables.
  std::vector<std::string> programs;
  /// With an error, the build has not made fresh code for the GPUs, whatever its exit status.
  std::vector<Finding> findings;
};

/// Follows what a build writes, has it remake what is stale, and judges what it has made:
///
///     do {
///       watch.before_build();
///       succeeded = run();
///       watch.after_build();
///     } while (succeeded && watch.force_stale());
///     verdict = watch.finish(succeeded);
///
/// A compiled file is stale if it has no code for the GPUs, or is older than one of its inputs. One
/// that the build does not remake even when forced is no product of it, and is not judged.
class ProductWatch {
 public:
  ProductWatch(Host& host, Console& console, WatchedBuild build);

  void before_build();
  void after_build();

  /// Prepares for a build that remakes what is stale, if there is anything left to try. It says yes
  /// twice at most, until reset().
  bool force_stale();
  /// Prepares for a build that remakes every compiled file.
  void force_all();
  /// Starts the search for stale files again, after the sources have been edited.
  void reset();

  Result<ProductVerdict> finish(bool build_succeeded);

 private:
  enum class Force : std::uint8_t { none, backdated, withdrawn };

  void list();
  [[nodiscard]] std::string build_key() const;
  /// Null for a file that is no binary.
  const Product* product_at(const std::string& path);
  /// The compiled files of one kind, or of both, that are not known to be foreign.
  PathSet outputs(std::optional<OutputKind> kind = std::nullopt);
  /// Those that a build is known to have written. If there are none, any may be this build's.
  PathSet own_outputs(OutputKind kind);
  std::vector<Product> own_products();
  std::vector<std::string> own_programs();
  PathSet stale_outputs();
  bool backdate(const PathSet& files);
  bool withdraw_unchanged();
  ProductVerdict judge();

  Host* host_;
  Console* console_;
  WatchedBuild build_;
  std::vector<std::string> places_;
  ForcedRebuild rebuild_;
  OverwriteGuard guard_;
  ProductRecord record_;
  TreeListing listing_;
  PathSet written_last_;
  Force force_ = Force::none;
  /// The files that were to be remade, and have not been yet.
  PathSet forced_;
  /// The date that the oldest of all such files had.
  std::optional<std::chrono::nanoseconds> oldest_forced_;
  std::map<std::string, std::optional<Product>> read_;
};

}  // namespace cuready::build
