#include <algorithm>
#include <set>

#include "remote/fetch.hpp"
#include "remote/matching_files.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// One version of a file, in the tree of some copy or moved aside there.
struct StoredVersion {
  CopyFolder copy;
  WantedFile file;
  bool was_moved_aside = false;
};

/// The latest first.
Result<std::vector<StoredVersion>> find_versions(const HostFacts& local, const HostReader& target,
                                                 const std::string& directory,
                                                 const std::string& pattern) {
  const std::string copies = copies_directory(target.facts());
  const std::string place = place_in_copy(local, directory, directory);
  std::vector<StoredVersion> versions;
  for (const std::string_view layer : {"*/tree", "*/kept/*"}) {
    const std::string start = path::normalise(path::join(layer, place));
    const auto files = matching_files(target, {copies, path::join(start, pattern)});
    if (!files) {
      return failure(files.error());
    }
    for (const FileInfo& file : *files) {
      const std::string inside = path::relative_to(file.path, copies);
      const auto parts = split(inside, '/');
      const std::vector<std::string> rest(parts.begin() + std::ssize(split(start, '/')),
                                          parts.end());
      auto here = fetched_path(local, directory, join(rest, "/"));
      if (!here) {
        return failure(here.error());
      }
      // A directory gives its results, and not the object files of another machine.
      const bool is_named = pattern != "*" && rest.size() == split(pattern, '/').size();
      if (is_named || !is_build_byproduct(*here)) {
        versions.push_back({{path::join(copies, parts.front())},
                            {.there = file, .here = std::move(*here)},
                            layer != "*/tree"});
      }
    }
  }
  std::ranges::stable_sort(versions, std::greater(), [](const StoredVersion& version) {
    return std::pair(!version.was_moved_aside, version.file.there.modified);
  });
  return versions;
}

}  // namespace

Result<FetchResult> fetch_from_all_copies(Host& local, Host& target, const std::string& directory,
                                          const std::string& pattern) {
  auto versions = find_versions(local.facts(), target, directory, pattern);
  if (!versions) {
    return failure(versions.error());
  }
  if (versions->empty()) {
    return FetchResult{.findings = {failed_fetch(no_match(pattern, "any copy on the target"))}};
  }
  std::map<std::string, CopyRecords> records;
  // By whether they are older versions, and then by copy.
  std::map<std::pair<bool, std::string>, std::vector<WantedFile>> wanted;
  std::set<std::string> named;
  for (auto& [copy, file, was_moved_aside] : *versions) {
    if (!records.contains(copy.path)) {
      records.emplace(copy.path, read_copy_records(target, copy));
    }
    const CopyRecords& known = records.at(copy.path);
    if (known.is_as_sent(file.there)) {
      continue;
    }
    file.is_latest = named.insert(file.here).second && !was_moved_aside;
    if (!known.is_as_fetched(file.there) || (file.is_latest && !local.ask(StatFile{file.here}))) {
      wanted[{!file.is_latest, copy.path}].push_back(file);
    }
  }
  Fetcher fetcher(local, target, directory);
  for (const auto& [group, files] : wanted) {
    fetcher.bring(records.at(group.second), files);
  }
  return fetcher.finish(Severity::warning);
}

}  // namespace cuready::remote
