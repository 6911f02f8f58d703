#include "project/disk/read_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "project/disk/ignored_data.hpp"
#include "project/disk/listing.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

/// A folder that holds one of these was made by CMake, Python or conda.
constexpr auto output_marks =
    std::to_array<std::string_view>({"CMakeCache.txt", "pyvenv.cfg", "CACHEDIR.TAG"});

/// Extensions that say nothing, of files that may be scripts or parts of a Makefile.
constexpr auto fragment_extensions = std::to_array<std::string_view>(
    {"",       ".config",  ".conf",  ".common", ".def",     ".defs",     ".env",     ".in",
     ".linux", ".local",   ".rules", ".cfg",    ".include", ".settings", ".flags",   ".vars",
     ".opts",  ".options", ".arch",  ".base",   ".global",  ".shared",   ".user",    ".default",
     ".gnu",   ".gcc",     ".cuda",  ".nvcc",   ".unix",    ".system",   ".platform"});
constexpr std::uint64_t largest_fragment = std::uint64_t{1} << 20U;

/// Porting takes about ten times as much memory.
constexpr std::uint64_t most_source_bytes = std::uint64_t{1} << 30U;

bool is_named_as_source(std::string_view path) {
  return classify_file(path, "") != SourceKind::other;
}

/// A CMake build inside the sources shares their folder, which must stay.
std::set<std::string> output_folders(const FilesByPath& listing) {
  std::set<std::string> folders;
  for (const auto& entry : listing) {
    const std::string folder = path::parent(entry.first);
    if (has(output_marks, path::file_name(entry.first)) &&
        !listing.contains(path::join(folder, "CMakeLists.txt"))) {
      folders.insert(folder);
    } else if (path::file_name(folder) == "conda-meta") {
      folders.insert(path::parent(folder));
    }
  }
  return folders;
}

bool is_under_any(std::string path, const std::set<std::string>& folders) {
  while (!path.empty() && !folders.contains(path)) {
    path = path::parent(path);
  }
  return !path.empty();
}

bool is_generated(const std::string& path, std::string_view bytes, const FilesByPath& listing) {
  const std::string_view name = path::file_name(path);
  const bool is_configured = listing.contains(path + ".in") && listing.contains("config.status");
  return is_configured || name == "cmake_install.cmake" || name == "CTestTestfile.cmake" ||
         name == "config.status" || name.starts_with("tmpxft_") || contains(name, ".cudafe1.") ||
         name.ends_with(".fatbin.c") || bytes.starts_with("# CMAKE generated file");
}

std::vector<ReadFile::Answer> read_each(const HostReader& host, const std::string& root,
                                        const std::vector<std::string>& paths) {
  std::vector<ReadFile> questions;
  for (const std::string& path : paths) {
    questions.push_back({path::join(root, path)});
  }
  return host.ask_each(questions);
}

/// Drops what `cmake --install` copied to a prefix inside the tree, if the original is there too.
void drop_installed_copies(const HostReader& host, const FileInfo& root, FilesByPath& listing) {
  std::vector<std::string> manifests;
  for (const auto& entry : listing) {
    if (path::file_name(entry.first) == "install_manifest.txt") {
      manifests.push_back(entry.first);
    }
  }
  std::set<std::string> installed;
  for (const ReadFile::Answer& manifest : read_each(host, root.path, manifests)) {
    const std::string lines = manifest.value_or("");
    for (const std::string_view line : split_lines(lines)) {
      installed.insert(path::relative_to(path::normalise(line), root.path));
      installed.insert(path::relative_to(path::normalise(line), root.real_path));
    }
  }
  std::set<std::string> originals;
  for (const auto& entry : listing) {
    if (!installed.empty() && !installed.contains(entry.first)) {
      originals.emplace(path::file_name(entry.first));
    }
  }
  std::erase_if(listing, [&](const auto& entry) {
    return installed.contains(entry.first) &&
           originals.contains(std::string(path::file_name(entry.first)));
  });
}

/// A link within the tree needs no word, since its file is ported under its own name.
std::vector<std::string> choose_files(const FilesByPath& listing, const std::string& real_root,
                                      bool (*is_also_wanted)(std::string_view),
                                      std::vector<std::string>& skipped) {
  const std::set<std::string> outputs = output_folders(listing);
  std::vector<std::string> paths;
  for (const auto& [path, file] : listing) {
    const bool is_source = is_named_as_source(path);
    if (is_under_any(path, outputs)) {
      continue;
    }
    if (file.is_link) {
      if ((is_source || file.kind == FileKind::directory) &&
          !path::is_within(file.real_path, real_root)) {
        skipped.push_back(path + ": a link that leads out of the tree");
      }
    } else if (file.kind == FileKind::regular && path::file_name(path) != ".git" &&
               (is_source || (file.size <= largest_fragment &&
                              (has(fragment_extensions, path::extension(path)) ||
                               (is_also_wanted != nullptr && is_also_wanted(path)))))) {
      paths.push_back(path);
    }
  }
  return paths;
}

void read_files(const HostReader& host, const std::string& root,
                const std::vector<std::string>& paths, const FilesByPath& listing,
                ProjectFiles& project) {
  std::vector<ReadFile::Answer> contents = read_each(host, root, paths);
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const std::string& path = paths[index];
    ReadFile::Answer& bytes = contents[index];
    if (!bytes || contains(std::string_view(*bytes).substr(0, 256), std::string_view("\0", 1))) {
      if (is_named_as_source(path)) {
        project.skipped.push_back(
            path + ": " + (bytes ? "UTF-16 or binary; save it as UTF-8" : bytes.error().message));
      }
      if (is_named_as_source(path) && bytes) {
        project.utf16.push_back({.path = path, .bytes = std::move(*bytes)});
      } else if (is_named_as_source(path)) {
        project.unread.push_back(project.skipped.back());
      }
    } else if (!is_generated(path, *bytes, listing)) {
      project.tree.put(path, std::move(*bytes));
    }
  }
}

}  // namespace

Result<ProjectFiles> read_project_tree(const HostReader& host, const std::string& root,
                                       bool (*is_also_wanted)(std::string_view)) {
  const auto folder = host.ask(StatFile{root});
  if (!folder) {
    return failure(folder.error());
  }
  if (folder->kind != FileKind::directory) {
    return failure(
        ErrorKind::usage,
        fmt::format("{} is not a directory; name the folder that holds the project", root));
  }
  auto listing = list_project(host, root);
  if (!listing) {
    return failure(listing.error());
  }
  const FilesByPath& files = listing->files;
  drop_installed_copies(host, *folder, listing->files);
  ProjectFiles project{.skipped = listing->skipped};
  std::vector<std::string> paths =
      choose_files(files, folder->real_path, is_also_wanted, project.skipped);
  const std::vector<std::string> doubtful = take_out_ignored_data(paths, *listing, project.skipped);
  if (const std::uint64_t size = size_of(paths, files); size > most_source_bytes) {
    return failure(ErrorKind::usage,
                   fmt::format("{} holds {} of sources, and the limit is {}; name one of its "
                               "folders at a time",
                               root, format_bytes(size), format_bytes(most_source_bytes)));
  }
  read_files(host, root, paths, files, project);
  read_files(host, root, named_by_build_files(doubtful, project.tree), files, project);
  return project;
}

SourceTree read_again(const HostReader& host, const std::string& root, const SourceTree& tree) {
  std::vector<std::string> paths;
  for (const auto& entry : tree.files()) {
    paths.push_back(entry.first);
  }
  std::vector<ReadFile::Answer> contents = read_each(host, root, paths);
  SourceTree current;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    if (contents[index]) {
      current.put(paths[index], std::move(*contents[index]));
    }
  }
  return current;
}

}  // namespace cuready::project
