#pragma once

#include <chrono>
#include <map>
#include <string>

#include "build/build_tree.hpp"

namespace cuready::build {

/// Makes a build remake compiled files, and nothing else. `make -B` would also remake a file that
/// it creates once for the user to edit.
///
/// It changes no file's bytes. Whatever the build does not remake is put back as it was.
class ForcedRebuild {
 public:
  /// Puts back what a killed build left out of the way under `root`.
  ForcedRebuild(Host& host, std::string root);
  ~ForcedRebuild();
  ForcedRebuild(const ForcedRebuild&) = delete;
  ForcedRebuild& operator=(const ForcedRebuild&) = delete;

  /// Makes the files older than any source. Whether this machine can do that.
  /// Objects and the files in `own` keep that date, so that whichever target needs them next
  /// compiles them anew.
  bool backdate(const TreeListing& listing, const PathSet& files, const PathSet& own);
  /// Moves the files out of the way, for a rule that runs only when its target is absent.
  void withdraw(const PathSet& files);
  void put_back();

 private:
  void return_withdrawn();

  Host* host_;
  std::string root_;
  /// With their own dates.
  std::map<std::string, std::chrono::nanoseconds> backdated_;
};

/// 1980-01-02, which is the earliest day that a zip file or a FAT disk can hold in every time zone.
inline constexpr std::chrono::seconds backdated_time{315'619'200};

}  // namespace cuready::build
