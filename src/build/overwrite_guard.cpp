#include "build/overwrite_guard.hpp"

#include <chrono>
#include <tuple>
#include <utility>

#include "host/folders.hpp"
#include "util/fingerprint.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::build {
namespace {

constexpr auto longest_copy = std::chrono::hours(1);

/// A guard's folder mirrors the whole disk, with "C%/" for Windows' "C:/".
std::string copy_path(const std::string& folder, const std::string& file) {
  return folder + "/files" + (file.starts_with('/') ? file : "/" + replace_all(file, ":", "%"));
}

std::string original_path(const HostFacts& facts, const std::string& folder,
                          const std::string& copy) {
  std::string file = path::relative_to(copy, folder + "/files");
  return facts.is_windows ? file.replace(1, 1, ":") : "/" + file;
}

bool is_unchanged(const HostReader& host, const FileInfo& copy, const Result<FileInfo>& file) {
  if (!file || file->size != copy.size) {
    return false;
  }
  if (file->modified == copy.modified) {
    return true;
  }
  const auto both = host.ask_each(std::vector<ReadFile>{{copy.path}, {file->path}});
  return both[0] && both[1] && *both[0] == *both[1];
}

Result<std::string> keep_copy_beside(Host& host, const std::string& copy, const std::string& file) {
  if (const auto bytes = host.ask(ReadFile{copy})) {
    return keep_beside(host, file, *bytes);
  }
  // It is too large for memory, so an empty file only reserves the name.
  return keep_beside(host, file, "").and_then([&](const std::string& name) -> Result<std::string> {
    if (host.rename(copy, name) ||
        host.ask(Command{.words = {"mv", copy, name}, .deadline = longest_copy}).succeeded()) {
      return name;
    }
    return failure(ErrorKind::failed, "the build replaced " + file + ", which is saved in " + copy);
  });
}

}  // namespace

OverwriteGuard::OverwriteGuard(Host& host, const std::string& root)
    : host_(&host),
      prefix_(folders_of(host.facts()).state + "/rebuilds/" + Fingerprint().add(root).text()) {
  const auto folders = host.ask(FindFiles{.directory = path::parent(prefix_),
                                          .pattern = std::string(path::file_name(prefix_)) + "*"});
  for (const FileInfo& folder : folders.value_or(std::vector<FileInfo>())) {
    if (host.lock(folder.path + "/lock", Waiting::fail_at_once).value_or(nullptr) != nullptr) {
      keep_replaced_from(folder.path);
    }
  }
}

Result<void> OverwriteGuard::save(const std::vector<std::string>& files) {
  const Result<void> copied = files.empty() ? Result<void>() : copy_in(files);
  if (copied) {
    return {};
  }
  lock_.reset();
  saved_.clear();
  if (!folder_.empty()) {
    std::ignore = host_->remove_tree(std::exchange(folder_, ""));
  }
  return failure(ErrorKind::failed,
                 "the project must be compiled again, and the files that this could overwrite "
                 "cannot be saved first: " +
                     copied.error().message + "; free space in " +
                     std::string(path::parent(prefix_)) +
                     ", or remove the compiled files yourself");
}

Result<void> OverwriteGuard::copy_in(const std::vector<std::string>& files) {
  constexpr std::size_t most_in_one_command = 200;
  if (folder_.empty()) {
    const Result<void> made =
        host_->make_unique_directory(prefix_).and_then([&](const std::string& folder) {
          folder_ = folder;
          return host_->make_directories(folder_ + "/files");
        });
    if (!made) {
      return made;
    }
    lock_ = host_->lock(folder_ + "/lock", Waiting::fail_at_once).value_or(nullptr);
  }
  std::vector<Command> commands;
  std::size_t count = 0;
  for (const std::string& file : files) {
    if (!saved_.insert(file).second) {
      continue;
    }
    if (host_->facts().is_windows) {
      const Result<void> written =
          host_->ask(ReadFile{file, std::uint64_t{2} << 30U}).and_then([&](const auto& bytes) {
            return host_->write_file(copy_path(folder_, file), bytes);
          });
      if (!written) {
        return written;
      }
      continue;
    }
    if (count++ % most_in_one_command == 0) {
      commands.push_back({.words = {"cp", "--preserve=timestamps", "--no-preserve=mode",
                                    "--parents", "--reflink=auto", "-t", folder_ + "/files"},
                          .deadline = longest_copy});
    }
    commands.back().words.push_back(file);
  }
  for (const Command& command : commands) {  // Side by side they would race to make the folders.
    if (const Outcome copied = host_->ask(command); !copied.succeeded()) {
      return failure(ErrorKind::failed, std::string(first_line(copied.err + copied.describe())));
    }
  }
  return {};
}

void OverwriteGuard::keep_replaced() {
  lock_.reset();
  saved_.clear();
  if (!folder_.empty()) {
    keep_replaced_from(std::exchange(folder_, ""));
  }
}

void OverwriteGuard::keep_replaced_from(const std::string& folder) {
  const auto copies =
      host_->ask(ListTree{.root = folder + "/files"}).value_or(std::vector<FileInfo>());
  std::vector<StatFile> questions;
  for (const FileInfo& copy : copies) {
    questions.push_back({original_path(host_->facts(), folder, copy.path)});
  }
  const auto files = host_->ask_each(questions);
  for (std::size_t index = 0; index < copies.size(); ++index) {
    if (is_unchanged(*host_, copies[index], files[index])) {
      continue;
    }
    if (const auto kept = keep_copy_beside(*host_, copies[index].path, questions[index].path)) {
      kept_.push_back({.path = questions[index].path, .other = *kept});
    } else {
      error_ = kept.error();
    }
  }
  if (!error_) {
    std::ignore = host_->remove_tree(folder);
  }
}

Result<std::vector<Finding>> OverwriteGuard::outcome() const {
  if (error_) {
    return failure(*error_);
  }
  return kept_.empty() ? std::vector<Finding>() : std::vector{both_kept_finding(kept_)};
}

}  // namespace cuready::build
