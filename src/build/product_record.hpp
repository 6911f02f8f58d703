#pragma once

#include <chrono>
#include <map>
#include <string>

#include "build/build_tree.hpp"

namespace cuready::build {

/// Files by absolute path, each with the date that it had. One with another date has been changed.
using DatedFiles = std::map<std::string, std::chrono::nanoseconds, std::less<>>;

/// What earlier builds of a tree have shown.
struct ProductRecord {
  /// What they wrote.
  DatedFiles written;
  /// Compiled files that the build does not remake even when it is forced to, such as a vendor's.
  DatedFiles foreign;
  /// A fingerprint of the command and the build files, under which `foreign` holds.
  std::string build_key;
};

/// The record is stored with paths from `root`, so that it follows a project that is moved. One
/// that is absent or damaged is empty, which costs one more build at most.
ProductRecord load_product_record(const HostReader& host, const std::string& directory,
                                  const std::string& root);
Result<void> save_product_record(Host& host, const std::string& directory, const std::string& root,
                                 const ProductRecord& record);

/// Those of the files that still have their date.
PathSet unchanged_among(const DatedFiles& files, const TreeListing& listing);

}  // namespace cuready::build
