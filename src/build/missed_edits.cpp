#include "build/missed_edits.hpp"

#include <algorithm>

#include "project/includes.hpp"
#include "project/source_tree.hpp"
#include "util/path.hpp"

namespace cuready::build {
namespace {

using project::SourceKind;
using FileTime = std::chrono::nanoseconds;
using FileTimes = std::map<std::string_view, FileTime>;

void raise_time(FileTime& time, FileTime other) {
  time = std::max(time, other);
}

FileTime time_in(const FileTimes& times, std::string_view key) {
  const auto found = times.find(key);
  return found == times.end() ? FileTime() : found->second;
}

/// Gives each file the date of the newest one that it includes, directly or not.
void spread_to_includers(const HostReader& host, FileTimes& code) {
  std::vector<ReadFile> questions;
  std::multimap<std::string_view, std::string_view> by_name;
  for (const auto& entry : code) {
    questions.push_back({.path = std::string(entry.first)});
    by_name.emplace(path::file_name(entry.first), entry.first);
  }
  std::multimap<std::string_view, std::string_view> includers;
  const auto texts = host.ask_each(questions);
  auto text = texts.begin();
  for (const auto& entry : code) {
    const std::string bytes = (text++)->value_or("");
    for (const std::string_view name : project::included_names(bytes)) {
      const auto [first, last] = by_name.equal_range(path::file_name(name));
      std::for_each(first, last,
                    [&](const auto& each) { includers.emplace(each.second, entry.first); });
    }
  }
  std::vector<std::string_view> pending;
  std::ranges::transform(code, std::back_inserter(pending), &FileTimes::value_type::first);
  std::ranges::sort(pending, {}, [&](std::string_view file) { return code.at(file); });
  while (!pending.empty()) {
    const std::string_view file = pending.back();
    pending.pop_back();
    for (auto [each, last] = includers.equal_range(file); each != last; ++each) {
      if (code.at(each->second) < code.at(file)) {
        code.at(each->second) = code.at(file);
        pending.push_back(each->second);
      }
    }
  }
}

/// The nearest folder around a build file that holds any output, as `mk/flags.mk` serves `.`.
std::string folder_served_by(const std::string& build_file, const PathSet& outputs) {
  std::string folder = path::parent(build_file);
  for (; folder != path::parent(folder); folder = path::parent(folder)) {
    const auto next = outputs.lower_bound(folder + "/");
    if (next != outputs.end() && path::is_within(*next, folder)) {
      break;
    }
  }
  return folder;
}

/// When the inputs of the tree's outputs were last edited.
class InputTimes {
 public:
  InputTimes(const HostReader& host, const TreeListing& listing, const PathSet& outputs,
             const PathSet& generated) {
    FileTime oldest_output = FileTime::max();
    for (const std::string& output : outputs) {
      output_stems_.insert(stem_of(output));
      oldest_output = std::min(oldest_output, listing.at(output).modified);
    }
    FileTimes code;
    bool may_be_included = false;
    for (const auto& [path, file] : listing) {
      const SourceKind kind = project::classify_file(path, "");
      const FileTime edited = generated.contains(path) ? FileTime() : file.modified;
      if (project::is_code(kind)) {
        code.emplace(path, edited);
        may_be_included |= edited > oldest_output &&
                           (kind == SourceKind::header || !output_stems_.contains(stem_of(path)));
      } else if (kind == SourceKind::make || path::file_name(path) == "setup.py") {
        raise_time(build_files_[folder_served_by(path, outputs)], edited);
      }
    }
    if (may_be_included) {
      spread_to_includers(host, code);
    }
    for (const auto& [path, edited] : code) {
      if (project::classify_file(path, "") != SourceKind::header) {
        raise_time(output_stems_.contains(stem_of(path)) ? by_stem_[stem_of(path)] : unclaimed_,
                   edited);
      }
    }
  }

  /// An object comes from the source of its name. Anything else may also come from each source
  /// that no output is named after.
  [[nodiscard]] FileTime newest_for(const std::string& output, OutputKind kind) const {
    const std::string_view stem = stem_of(output);
    FileTime newest = time_in(by_stem_, stem);
    if (kind != OutputKind::linker_input || !by_stem_.contains(stem)) {
      raise_time(newest, unclaimed_);
    }
    for (const auto& [folder, edited] : build_files_) {
      if (path::is_within(output, folder)) {
        raise_time(newest, edited);
      }
    }
    return newest;
  }

 private:
  std::set<std::string_view> output_stems_;
  FileTimes by_stem_;
  FileTime unclaimed_{};
  /// By the folder that they serve.
  std::map<std::string, FileTime> build_files_;
};

}  // namespace

PathSet outputs_older_than_inputs(const HostReader& host, const TreeListing& listing,
                                  const PathSet& outputs, const PathSet& generated) {
  const PathSet tracked = cmake_build_folders(listing);
  PathSet older = outputs;
  std::erase_if(older, [&](const std::string& output) { return is_under_any(output, tracked); });
  if (older.empty()) {
    return older;
  }
  const InputTimes inputs(host, listing, outputs, generated);
  std::erase_if(older, [&](const std::string& output) {
    const FileInfo& file = listing.at(output);
    return inputs.newest_for(output, output_kind(file, host.facts())) <= file.modified;
  });
  return older;
}

}  // namespace cuready::build
