#pragma once

#include <string>
#include <vector>

#include "remote/fetcher.hpp"

namespace cuready::remote {

/// What --fetch was given, as a pattern under `directory`. One that leads outside is bad usage.
Result<std::string> fetch_pattern(const HostFacts& local, const std::string& directory,
                                  const std::string& typed);

/// Which files to bring back from one copy. A directory that matches counts with all that it holds.
struct FetchRequest {
  CopyFolder copy;
  /// The local directory that the patterns are relative to, and its counterpart in the copy.
  std::string directory;
  std::string directory_there;
  std::vector<std::string> patterns;
  /// The local directory for which `undo` takes back the replacing of a user's file.
  std::string undo_root;
  /// Whether a build has just found its files up to date, so that one which was fetched before and
  /// has not changed is still current.
  bool follows_build = false;
};

/// What matches now, by path from the copy's folder. Taken before a program starts, it tells that
/// program's results from earlier ones.
Result<Manifest> list_matches(const HostReader& target, const FetchRequest& request);

/// Brings back what matches and has changed since `earlier`. A pattern that yields nothing of that
/// kind is an error finding, and so is a result that could not take its name here.
FetchResult fetch_results(Host& local, Host& target, const FetchRequest& request,
                          const Manifest& earlier);

/// Brings back what matches `pattern` under the local `directory` from every copy on the target,
/// whichever command made it, and with the versions that a sync moved aside. The latest version
/// gets the name, and the others lie beside it.
Result<FetchResult> fetch_from_all_copies(Host& local, Host& target, const std::string& directory,
                                          const std::string& pattern);

}  // namespace cuready::remote
