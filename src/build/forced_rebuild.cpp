#include "build/forced_rebuild.hpp"

#include <fmt/format.h>

#include <tuple>

#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready::build {
namespace {

/// It lies in the project, since a file cannot be renamed onto another disk.
constexpr std::string_view withdrawn_folder = ".cuready-withdrawn";

Command dating_command(std::chrono::nanoseconds time, std::vector<std::string> files) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  Command command{.words = {"touch", "-c", "-m", "-d",
                            fmt::format("@{}.{:09}", seconds.count(), (time - seconds).count())},
                  .deadline = std::chrono::minutes(1)};
  append(command.words, std::move(files));
  return command;
}

}  // namespace

ForcedRebuild::ForcedRebuild(Host& host, std::string root) : host_(&host), root_(std::move(root)) {
  return_withdrawn();
}

ForcedRebuild::~ForcedRebuild() {
  put_back();
}

bool ForcedRebuild::backdate(const TreeListing& listing, const PathSet& files, const PathSet& own) {
  constexpr std::size_t most_in_one_command = 200;
  if (host_->facts().is_windows) {
    return false;
  }
  std::vector<Command> commands;
  std::size_t count = 0;
  for (const std::string& file : files) {
    if (count++ % most_in_one_command == 0) {
      commands.push_back(dating_command(backdated_time, {}));
    }
    commands.back().words.push_back(file);
    if (!own.contains(file) && !file.ends_with(".o")) {
      backdated_.emplace(file, listing.at(file).modified);
    }
  }
  return std::ranges::any_of(host_->ask_each(commands), &Outcome::succeeded);
}

void ForcedRebuild::withdraw(const PathSet& files) {
  const std::string folder = path::join(root_, withdrawn_folder);
  for (const std::string& file : files) {
    if (path::is_within(file, root_)) {
      const std::string place = path::join(folder, path::relative_to(file, root_));
      // A file that stays is not remade, which the caller then reports.
      std::ignore = host_->make_directories(path::parent(place)).and_then([&] {
        return host_->rename(file, place);
      });
    }
  }
}

void ForcedRebuild::return_withdrawn() {
  const std::string folder = path::join(root_, withdrawn_folder);
  const auto files = host_->ask(ListTree{.root = folder});
  if (!files) {
    return;
  }
  bool is_all_back = true;
  for (const FileInfo& file : *files) {
    const std::string home = path::join(root_, path::relative_to(file.path, folder));
    if (!host_->ask(StatFile{home})) {
      is_all_back &= host_->make_directories(path::parent(home))
                         .and_then([&] { return host_->rename(file.path, home); })
                         .has_value();
    }
  }
  if (is_all_back) {
    std::ignore = host_->remove_tree(folder);
  }
}

void ForcedRebuild::put_back() {
  return_withdrawn();
  std::vector<StatFile> questions;
  for (const auto& entry : backdated_) {
    questions.push_back({entry.first});
  }
  std::vector<Command> commands;
  for (const auto& file : host_->ask_each(questions)) {
    if (file && file->modified == backdated_time) {
      commands.push_back(dating_command(backdated_.at(file->path), {file->path}));
    }
  }
  backdated_.clear();
  std::ignore = host_->ask_each(commands);
}

}  // namespace cuready::build
