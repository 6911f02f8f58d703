#pragma once

#include <span>
#include <string>
#include <vector>

#include "apply/apply.hpp"
#include "apply/overwrite.hpp"
#include "model/finding.hpp"
#include "remote/copy_records.hpp"

namespace cuready::remote {

/// A file on the target, and the local path that stands for it.
struct WantedFile {
  FileInfo there;
  std::string here;
  /// An older version goes beside whatever has the name.
  bool is_latest = true;
};

struct FetchResult {
  /// The local paths that hold what was fetched.
  std::vector<std::string> fetched;
  /// Those of them whose earlier bytes were the user's, which `undo` of `undo_root` brings back.
  std::vector<std::string> replaced;
  std::string undo_root;
  std::vector<Finding> findings;
};

Finding failed_fetch(const Error& error);
Error no_match(const std::string& pattern, const std::string& place);

/// Brings files here without losing a local one. A local file is replaced only if cuready fetched
/// it, or if it is as cuready sent it, and then `undo` has it. Otherwise both are kept.
class Fetcher {
 public:
  /// `root` is the directory for which `undo` takes back the replacing of a user's file.
  Fetcher(Host& local, Host& target, std::string root);

  /// All of `files` lie in the copy of `records`, which gains them here and on the target. One
  /// that fails does not stop the others.
  void bring(CopyRecords& records, std::span<const WantedFile> files);

  /// Ends the change that `undo` knows, and tells what has arrived and what has not.
  FetchResult finish(Severity of_conflict);

 private:
  void bring_batch(CopyRecords& records, std::span<const WantedFile> batch);
  Result<void> place(CopyRecords& records, const WantedFile& file, const std::string& bytes);
  Result<Delivered> replace_undoably(const WantedFile& file, std::string before, std::string after);

  Host* local_;
  Host* target_;
  std::string root_;
  Transaction replacements_;
  std::vector<Delivered> delivered_;
  std::vector<std::string> replaced_;
  std::vector<Error> failures_;
};

}  // namespace cuready::remote
