#include "remote/cross/board_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "util/fingerprint.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::cross {
namespace {

std::string state_of_board_file(const FileInfo& file) {
  return Fingerprint()
      .add(fmt::format("{} {} {}", file.real_path, file.size, file.modified.count()))
      .text();
}

bool is_plain_board_path(const std::string& file) {
  return file.starts_with('/') && file == path::normalise(file) && !contains(file, "\n");
}

bool is_worth_copying(const FileInfo& file) {
  // The static forms of cuDNN, TensorRT and cuBLAS come to gigabytes.
  constexpr std::uint64_t largest_archive = std::uint64_t{32} << 20U;
  const std::string_view name = path::file_name(file.real_path);
  if (file.kind != FileKind::regular || !file.readable) {
    return false;
  }
  // The cross compiler's code calls helpers that only its own libgcc.a has.
  if (name.ends_with(".a")) {
    return file.size <= largest_archive && name != "libgcc.a";
  }
  // C++ headers have no extension either, and some installers mark them executable.
  const bool is_program =
      file.executable && !contains(name, ".") && !contains(file.real_path, "/include/");
  return !is_program;
}

void add_board_file(const FileInfo& file, BoardFiles& files) {
  const bool is_link = file.path != file.real_path;
  const bool is_copied = is_worth_copying(file);
  if (!is_plain_board_path(file.path) || !is_plain_board_path(file.real_path)) {
    return;
  }
  if (is_link && (is_copied || file.kind == FileKind::directory)) {
    files[file.path] = {.link_target = file.real_path,
                        .state = Fingerprint().add(file.real_path).text()};
  }
  if (is_copied) {
    files[file.real_path] = {.size = file.size, .state = state_of_board_file(file)};
  }
}

/// Such as a root that lies under a link in another root. It is reached through that link.
void drop_paths_through_links(BoardFiles& files) {
  std::vector<std::string> hidden;
  for (const auto& [file, ignored] : files) {
    for (std::string above = path::parent(file); above != "/"; above = path::parent(above)) {
      if (files.contains(above)) {
        hidden.push_back(file);
      }
    }
  }
  for (const std::string& file : hidden) {
    files.erase(file);
  }
}

}  // namespace

Result<BoardPlaces> find_board_places(const HostReader& board, const Toolkit& toolkit, int gcc) {
  const std::vector<std::string> roots = {toolkit.include_directory,
                                          toolkit.library_directory,
                                          "/usr/include",
                                          "/usr/lib/aarch64-linux-gnu",
                                          "/lib/aarch64-linux-gnu",
                                          "/lib/ld-linux-aarch64.so.1",
                                          fmt::format("/usr/lib/gcc/aarch64-linux-gnu/{}", gcc),
                                          "/usr/local/include",
                                          "/usr/local/lib"};
  const auto is_optional = [](const std::string& root) {
    return root == "/usr/local/include" || root == "/usr/local/lib";
  };
  std::vector<StatFile> questions;
  for (const std::string& root : roots) {
    questions.push_back({root});
  }
  questions.push_back({"/var/lib/dpkg/status"});
  const auto answers = board.ask_each(questions);

  BoardPlaces places;
  Fingerprint state;
  state.add(answers.back() ? state_of_board_file(*answers.back()) : "");
  for (std::size_t index = 0; index < roots.size(); ++index) {
    if (answers[index]) {
      places.roots.push_back(*answers[index]);
      state.add(state_of_board_file(*answers[index]));
    } else if (!is_optional(roots[index])) {
      return failure(ErrorKind::absent,
                     roots[index].empty() ? "CUDA headers or libraries" : roots[index]);
    }
  }
  places.cuda_headers = places.roots[0].real_path;
  places.cuda_libraries = places.roots[1].real_path;
  places.state = state.text();
  return places;
}

Result<BoardFiles> list_board_files(const HostReader& board, const BoardPlaces& places) {
  BoardFiles files;
  std::vector<std::string> directories;
  for (const FileInfo& root : places.roots) {
    add_board_file(root, files);
    if (root.kind == FileKind::directory) {
      add_once(directories, root.real_path);
    }
  }
  std::vector<ListTree> questions;
  for (const std::string& directory : directories) {
    // Plug-ins and interpreters' modules, which nothing is linked with.
    questions.push_back(
        {.root = directory,
         .skipped = {"dri", "gconv", "perl*", "dist-packages", "site-packages", "node_modules"}});
  }
  for (const ListTree::Answer& tree : board.ask_each(questions)) {
    if (!tree) {
      return failure(tree.error());
    }
    for (const FileInfo& file : *tree) {
      add_board_file(file, files);
    }
  }
  drop_paths_through_links(files);
  return files;
}

}  // namespace cuready::cross
