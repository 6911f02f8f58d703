#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "remote/mirror.hpp"

namespace cuready::remote {

/// What the records of a copy tell of its files, which go by their absolute paths on the target. It
/// needs no knowledge of the project, so it serves for a copy that another machine sent.
struct CopyRecords {
  CopyFolder folder;
  Manifest sent;
  Manifest fetched;

  /// What may have been sent as `file`. The record does not name its root, so every entry counts
  /// whose name ends the file's path.
  [[nodiscard]] std::vector<const Manifest::value_type*> sent_as(const FileInfo& file) const;
  /// The entry by which `file` is still what cuready sent or, in a version 1 copy, fetched. Or
  /// null.
  [[nodiscard]] const Manifest::value_type* unchanged_entry(const FileInfo& file) const;
  [[nodiscard]] bool is_as_sent(const FileInfo& file) const;
  [[nodiscard]] bool is_as_fetched(const FileInfo& file) const;
  /// Its key in `fetched`.
  [[nodiscard]] std::string key_of(const FileInfo& file) const;
};

/// One round trip.
CopyRecords read_copy_records(const HostReader& target, const CopyFolder& folder);

/// Whether the name shows a file that a build makes, and makes again: an object file, a library, or
/// the bookkeeping of CMake, Ninja or cuready.
bool is_build_byproduct(std::string_view path);

}  // namespace cuready::remote
