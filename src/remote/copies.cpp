#include "remote/copies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "remote/copy_records.hpp"
#include "remote/jobs/job.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// Takes the programs that a build made out of `files`. A few are all that is worth asking about.
void drop_programs(const HostReader& target, std::vector<FileInfo>& files) {
  constexpr std::size_t most_asked = 200;
  std::vector<Command> questions;
  for (const FileInfo& file : files) {
    if (file.executable && questions.size() < most_asked) {
      questions.push_back({.words = {"head", "-c", "4", file.path}});
    }
  }
  std::set<std::string> programs;
  const std::vector<Outcome> starts = target.ask_each(questions);
  for (std::size_t index = 0; index < starts.size(); ++index) {
    if (starts[index].out == "\177ELF") {
      programs.insert(questions[index].words.back());
    }
  }
  std::erase_if(files, [&](const FileInfo& file) { return programs.contains(file.path); });
}

bool is_uncollected_output(const FileInfo& file, const std::vector<FileInfo>& listing) {
  const JobFolder job{path::parent(file.path)};
  return (file.path == job.out() || file.path == job.err()) && file.size > 0 &&
         !std::ranges::binary_search(listing, job.collected(), {}, &FileInfo::path);
}

bool has_live_job(const HostReader& target, const CopyFolder& folder) {
  const auto number = target.ask(ReadFile{.path = folder.reservation()});
  return number &&
         !is_over(ask_job_state(target, {path::join(folder.jobs(), trim(*number))}).phase);
}

}  // namespace

Result<RemoteCopy> examine_copy(const HostReader& target, const CopyFolder& folder) {
  const auto listing = target.ask(ListTree{.root = folder.path});
  if (!listing) {
    return failure(listing.error());
  }
  const CopyRecords records = read_copy_records(target, folder);
  RemoteCopy copy{.folder = folder.path};
  std::vector<FileInfo> results;
  for (const FileInfo& file : *listing) {
    copy.bytes += file.is_link ? 0 : file.size;
    if (path::is_within(file.path, folder.jobs()) && is_uncollected_output(file, *listing)) {
      results.push_back(file);
    }
    if (!path::is_within(file.path, folder.tree()) && !path::is_within(file.path, folder.kept())) {
      continue;
    }
    if (const auto* entry = records.unchanged_entry(file)) {
      const std::size_t start = folder.tree().size();
      if (copy.origin.empty() && !file.is_link) {
        copy.origin = file.path.substr(start, file.path.size() - entry->first.size() - 1 - start);
      }
    } else if (!file.is_link && file.kind == FileKind::regular && !records.is_as_fetched(file) &&
               !is_build_byproduct(file.path.substr(folder.path.size()))) {
      results.push_back(file);
    }
  }
  drop_programs(target, results);
  for (FileInfo& file : results) {
    copy.unfetched.push_back(std::move(file.path));
  }
  return copy;
}

Result<std::vector<RemoteCopy>> list_copies(Host& target) {
  const auto folders = target.ask(FindFiles{copies_directory(target.facts()), "*"});
  if (!folders) {
    return failure(folders.error());
  }
  std::vector<RemoteCopy> copies;
  for (const FileInfo& entry : *folders) {
    if (entry.kind != FileKind::directory || entry.is_link) {
      continue;
    }
    const CopyFolder folder{entry.path};
    auto copy = examine_copy(target, folder);
    if (!copy) {
      return failure(copy.error());
    }
    const bool is_held = target.lock(folder.lock(), Waiting::fail_at_once) == nullptr;
    copy->in_use = is_held || has_live_job(target, folder);
    copies.push_back(std::move(*copy));
  }
  return copies;
}

Result<void> remove_copy(Host& target, const RemoteCopy& copy) {
  const CopyFolder folder{copy.folder};
  const auto lock = target.lock(folder.lock(), Waiting::fail_at_once);
  if (lock == nullptr || has_live_job(target, folder)) {
    return failure(ErrorKind::failed, fmt::format("cannot remove {}: it is in use", copy.folder));
  }
  return examine_copy(target, folder).and_then([&](const RemoteCopy& now) -> Result<void> {
    if (!std::ranges::includes(copy.unfetched, now.unfetched)) {
      return failure(ErrorKind::failed,
                     fmt::format("cannot remove {}: it has new results", copy.folder));
    }
    // A command that starts meanwhile finds the name free, and no half-deleted copy.
    return target.make_unique_directory(copy.folder + "-removed-")
        .and_then([&](const std::string& bin) {
          return target.rename(copy.folder, bin).and_then([&] { return target.remove_tree(bin); });
        });
  });
}

}  // namespace cuready::remote
