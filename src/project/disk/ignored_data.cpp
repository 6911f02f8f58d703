#include "project/disk/ignored_data.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>

#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

constexpr std::uint64_t largest_ignored_source = std::uint64_t{16} << 20U;
/// This is for each folder at the top of the tree, where a collection of code would lie.
constexpr std::uint64_t most_ignored_source_bytes = std::uint64_t{256} << 20U;

std::string top_folder_of(const std::string& path) {
  return path.substr(0, path.find('/'));
}

}  // namespace

std::uint64_t size_of(const std::vector<std::string>& paths, const FilesByPath& files) {
  std::uint64_t size = 0;
  for (const std::string& path : paths) {
    size += files.at(path).size;
  }
  return size;
}

std::vector<std::string> take_out_ignored_data(std::vector<std::string>& paths,
                                               const ProjectListing& listing,
                                               std::vector<std::string>& skipped) {
  std::vector<std::string> doubtful;
  std::map<std::string, std::vector<std::string>> sources_by_folder;
  for (std::string& path : std::exchange(paths, {})) {
    const std::uint64_t size = listing.files.at(path).size;
    if (!listing.ignored.contains(path)) {
      paths.push_back(std::move(path));
    } else if (classify_file(path, "") == SourceKind::other) {
      doubtful.push_back(std::move(path));
    } else if (size > largest_ignored_source) {
      skipped.push_back(fmt::format("{}: Git ignores it, and it has {}", path, format_bytes(size)));
    } else {
      sources_by_folder[top_folder_of(path)].push_back(path);
    }
  }
  for (const auto& [folder, sources] : sources_by_folder) {
    if (const std::uint64_t size = size_of(sources, listing.files);
        size > most_ignored_source_bytes) {
      skipped.push_back(
          fmt::format("{}: {} of sources that Git ignores", folder, format_bytes(size)));
    } else {
      paths.insert(paths.end(), sources.begin(), sources.end());
    }
  }
  return doubtful;
}

std::vector<std::string> named_by_build_files(const std::vector<std::string>& paths,
                                              const SourceTree& tree) {
  static const Regex name(R"([^\s/\\"'`=:;,(){}<>$]+)");
  std::set<std::string_view> words;
  for (const auto& entry : tree.files()) {
    const SourceFile& file = entry.second;
    if (!paths.empty() && file.kind != SourceKind::other && !is_code(file.kind)) {
      for (const Match& word : name.search_all(file.bytes)) {
        words.insert(word[0]);
      }
    }
  }
  std::vector<std::string> named;
  for (const std::string& path : paths) {
    // The user runs `configure`, so no file need name it.
    const std::string_view file = path::file_name(path);
    if (words.contains(file) || file == "configure") {
      named.push_back(path);
    }
  }
  return named;
}

}  // namespace cuready::project
