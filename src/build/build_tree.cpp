#include "build/build_tree.hpp"

#include <array>

#include "host/folders.hpp"
#include "host/home.hpp"
#include "project/source_tree.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::build {
namespace {

std::vector<FileInfo> files_at(const HostReader& host, const std::string& place) {
  const auto info = host.ask(StatFile{place});
  if (!info || info->kind != FileKind::directory) {
    return info ? std::vector{*info} : std::vector<FileInfo>();
  }
  const auto lies_here = [&](const std::string& folder) {
    return path::is_within(folder, place) || path::is_within(folder, info->real_path);
  };
  const bool is_too_wide =
      lies_here(home_of(host.facts())) || lies_here(folders_of(host.facts()).temporary);
  const auto files =
      is_too_wide ? host.ask(FindFiles{.directory = place, .pattern = "*"})
                  : host.ask(ListTree{.root = place,
                                      .skipped = {".*", "CMakeFiles", "_deps", "node_modules",
                                                  "site-packages", "__pycache__"}});
  return files.value_or(std::vector<FileInfo>());
}

/// The environment or the toolkit that the file shows to be installed around it, or "".
std::string installation_marked_by(const std::string& file) {
  std::string folder = path::parent(file);
  if (path::file_name(file) == "pyvenv.cfg") {
    return folder;
  }
  const bool is_nvcc = file.ends_with("/bin/nvcc") || file.ends_with("/bin/nvcc.exe");
  return is_nvcc || path::file_name(folder) == "conda-meta" ? path::parent(folder) : "";
}

}  // namespace

TreeListing list_build_tree(const HostReader& host, const std::vector<std::string>& places) {
  TreeListing listing;
  for (const std::string& place : places) {
    std::vector<FileInfo> files = files_at(host, place);
    PathSet installations;
    for (const FileInfo& file : files) {
      installations.insert(installation_marked_by(file.path));
    }
    installations.erase(place);
    for (FileInfo& file : files) {
      if (file.kind == FileKind::regular && !file.is_link &&
          !is_under_any(file.path, installations)) {
        std::string path = file.path;
        listing.emplace(std::move(path), std::move(file));
      }
    }
  }
  return listing;
}

std::vector<std::string> places_named_in(const HostReader& host, const std::string& root,
                                         const std::vector<std::string>& words) {
  std::vector<std::string> places;
  for (std::size_t index = 1; index < words.size(); ++index) {
    std::string place = path::normalise(path::join(root, words[index]));
    const std::string& option = words[index - 1];
    if (!path::is_within(place, root) && (option == "-o" || option == "-C" || option == "--build" ||
                                          host.ask(StatFile{place + "/CMakeCache.txt"}))) {
      places.push_back(std::move(place));
    }
  }
  return places;
}

PathSet cmake_build_folders(const TreeListing& listing) {
  PathSet folders;
  for (const auto& entry : listing) {
    if (path::file_name(entry.first) == "CMakeCache.txt") {
      folders.insert(path::parent(entry.first));
    }
  }
  return folders;
}

bool is_under_any(std::string path, const PathSet& folders) {
  for (; !folders.empty() && path != path::parent(path); path = path::parent(path)) {
    if (folders.contains(path)) {
      return true;
    }
  }
  return false;
}

OutputKind output_kind(const FileInfo& file, const HostFacts& facts) {
  constexpr std::array<std::string_view, 5> linker_inputs = {".o", ".cu_o", ".cuo", ".co", ".a"};
  constexpr std::array<std::string_view, 8> end_products = {".so",  ".dll", ".pyd",   ".exe",
                                                            ".whl", ".ptx", ".cubin", ".fatbin"};
  // Some file systems call every file executable.
  constexpr std::array<std::string_view, 12> texts_and_data = {
      ".py", ".pl", ".lua", ".txt", ".md", ".csv", ".json", ".png", ".jpg", ".npy", ".xml", ".d"};
  const std::string extension = to_lower(path::extension(file.path));
  if (has(linker_inputs, extension) ||
      (facts.is_windows && (extension == ".obj" || extension == ".lib"))) {
    return OutputKind::linker_input;
  }
  const bool may_be_program = file.executable && !has(texts_and_data, extension) &&
                              project::classify_file(file.path, "") == project::SourceKind::other;
  return may_be_program || has(end_products, extension) ||
                 contains(path::file_name(file.path), ".so.")
             ? OutputKind::end_product
             : OutputKind::none;
}

std::string_view stem_of(std::string_view path) {
  const std::string_view name = path::file_name(path);
  return name.substr(0, name.find('.'));
}

}  // namespace cuready::build
