#include "remote/fetch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compat/causes.hpp"
#include "host/conventions.hpp"
#include "remote/matching_files.hpp"
#include "remote/sync_report.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// The matches of one pattern.
struct SortedMatches {
  std::vector<WantedFile> fresh;
  /// Whether any match is this command's, be it here already.
  bool has_current = false;
  /// By name: what the run did not write, and of that, what exists only on the target.
  std::vector<std::string> old;
  std::vector<std::string> old_and_unfetched;
};

Result<SortedMatches> sort_matches(const HostReader& local, const FetchRequest& request,
                                   const std::vector<FileInfo>& files, const CopyRecords& records,
                                   const Manifest& earlier) {
  SortedMatches matches;
  for (const FileInfo& file : files) {
    std::string name = path::relative_to(file.path, request.directory_there);
    const auto before = earlier.find(records.key_of(file));
    const bool is_as_sent = records.is_as_sent(file);
    const bool is_as_fetched = records.is_as_fetched(file);
    const bool is_old = before != earlier.end() && is_unchanged(file, before->second);
    if (is_as_sent || (is_old && !(is_as_fetched && request.follows_build))) {
      if (!is_as_sent && !is_as_fetched && !is_build_byproduct("/" + name)) {
        matches.old_and_unfetched.push_back(name);
      }
      matches.old.push_back(std::move(name));
      continue;
    }
    auto here = fetched_path(local.facts(), request.directory, name);
    if (!here) {
      return failure(here.error());
    }
    matches.has_current = true;
    // One that once went beside a local file has still not taken its name.
    const auto last = records.fetched.find(records.key_of(file));
    const bool was_placed = is_as_fetched && last != records.fetched.end() && last->second.fetched;
    if (!was_placed || !local.ask(StatFile{*here})) {
      matches.fresh.push_back({.there = file, .here = std::move(*here)});
    }
  }
  return matches;
}

/// If nothing is fresh, the caller has not got what it asked for.
std::optional<Finding> earlier_results_finding(const SortedMatches& matches,
                                               const FetchRequest& request, const HostFacts& local,
                                               const std::string& pattern) {
  const bool has_fresh = matches.has_current;
  if (has_fresh && matches.old_and_unfetched.empty()) {
    return std::nullopt;
  }
  const std::string typed =
      path::relative_to(path::join(request.directory, pattern), local.working_directory);
  return with_severity(
      make_finding("fetch-earlier-result",
                   {{"files", some_names(has_fresh ? matches.old_and_unfetched : matches.old)},
                    {"path", typed}}),
      has_fresh ? Severity::warning : Severity::error);
}

}  // namespace

Result<std::string> fetch_pattern(const HostFacts& local, const std::string& directory,
                                  const std::string& typed) {
  const std::string whole = path::normalise(path::join(directory, portable_path(local, typed)));
  if (typed.empty() || !path::is_within(whole, directory)) {
    return failure(ErrorKind::usage, fmt::format("cannot fetch '{1}': it is not a path inside {0}",
                                                 directory, typed));
  }
  return whole == directory ? "*" : path::relative_to(whole, directory);
}

Result<Manifest> list_matches(const HostReader& target, const FetchRequest& request) {
  Manifest matches;
  for (const std::string& pattern : request.patterns) {
    const auto files = matching_files(target, {request.directory_there, pattern});
    if (!files) {
      return failure(files.error());
    }
    for (const FileInfo& file : *files) {
      matches[path::relative_to(file.path, request.copy.path)] = {.size = file.size,
                                                                  .modified_there = file.modified};
    }
  }
  return matches;
}

FetchResult fetch_results(Host& local, Host& target, const FetchRequest& request,
                          const Manifest& earlier) {
  CopyRecords records = read_copy_records(target, request.copy);
  std::vector<Finding> findings;
  std::vector<WantedFile> wanted;
  std::set<std::string> seen;
  for (const std::string& pattern : request.patterns) {
    const auto matches =
        matching_files(target, {request.directory_there, pattern}).and_then([&](const auto& files) {
          return files.empty() ? failure(no_match(pattern, request.directory_there))
                               : sort_matches(local, request, files, records, earlier);
        });
    if (!matches) {
      findings.push_back(failed_fetch(matches.error()));
      continue;
    }
    std::ranges::copy_if(matches->fresh, std::back_inserter(wanted),
                         [&](const WantedFile& file) { return seen.insert(file.here).second; });
    if (auto finding = earlier_results_finding(*matches, request, local.facts(), pattern)) {
      findings.push_back(std::move(*finding));
    }
  }
  Fetcher fetcher(local, target, request.undo_root);
  fetcher.bring(records, wanted);
  // After a conflict, a script that went on would take the local file for the run's result.
  FetchResult result = fetcher.finish(Severity::error);
  append(result.findings, std::move(findings));
  return result;
}

}  // namespace cuready::remote
