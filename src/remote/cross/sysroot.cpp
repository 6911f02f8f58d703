#include "remote/cross/sysroot.hpp"

#include <fmt/format.h>

#include <chrono>
#include <tuple>
#include <utility>
#include <vector>

#include "remote/relative_link.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::cross {
namespace {

constexpr std::string_view sysroot_record_heading = "cuready sysroot 1";

/// Files that travel as one archive.
struct SysrootBatch {
  std::vector<std::string> paths;
  std::uint64_t bytes = 0;
  std::size_t name_bytes = 0;
};

std::vector<SysrootBatch> batches_to_copy(const BoardFiles& files, const SysrootRecord& record) {
  // The one bounds the memory used here, and the other the length of a command line there.
  constexpr std::uint64_t most_bytes = std::uint64_t{64} << 20U;
  constexpr std::size_t most_name_bytes = 100'000;
  std::vector<SysrootBatch> batches;
  for (const auto& [file, info] : files) {
    if (!info.link_target.empty() || record.files.contains(file)) {
      continue;
    }
    if (batches.empty() || batches.back().bytes + info.size > most_bytes ||
        batches.back().name_bytes > most_name_bytes) {
      batches.emplace_back();
    }
    batches.back().paths.push_back(file);
    batches.back().bytes += info.size;
    batches.back().name_bytes += file.size();
  }
  return batches;
}

class SysrootCopy {
 public:
  SysrootCopy(Host& local, Host& board, std::string root)
      : local_(&local), board_(&board), root_(std::move(root)) {}

  Result<void> update(const BoardPlaces& places, Console& console) {
    const auto stored = parse_sysroot_record(local_->ask(ReadFile{record_path()}).value_or(""));
    if (stored && stored->state == places.state) {
      return {};
    }
    console.progress("Listing the board's headers and libraries...");
    auto listed = list_board_files(*board_, places);
    if (!listed) {
      return failure(listed.error());
    }
    files_ = std::move(*listed);
    record_.files = stored.value_or(SysrootRecord()).files;
    return (stored ? remove_outdated() : local_->remove_tree(root_))
        .and_then([&] { return save(); })
        .and_then([&] { return copy_files(console); })
        .and_then([&] { return make_links(); })
        .and_then([&] {
          record_.state = places.state;
          return save();
        });
  }

 private:
  [[nodiscard]] std::string record_path() const { return root_ + "/.cuready-sysroot"; }
  Result<void> save() { return local_->write_file(record_path(), format_sysroot_record(record_)); }

  Result<void> remove_outdated() {
    for (const auto& [file, state] : std::exchange(record_.files, {})) {
      if (const auto current = files_.find(file);
          current != files_.end() && current->second.state == state) {
        record_.files.emplace(file, state);
      } else if (auto removed = local_->remove_tree(root_ + file); !removed) {
        return removed;
      }
    }
    return {};
  }

  Result<std::string> pack(const SysrootBatch& batch) {
    Command tar{.words = {"tar", "-cf", "-"}, .directory = "/"};
    for (const std::string& file : batch.paths) {
      tar.words.push_back("." + file);
    }
    std::string archive;
    std::string complaints;
    archive.reserve(batch.bytes);
    const Outcome outcome =
        board_->run(tar, {.out = [&](std::string_view bytes) { archive += bytes; },
                          .err = [&](std::string_view bytes) { complaints += bytes; }});
    if (!outcome.succeeded()) {
      return failure(ErrorKind::failed, fmt::format("tar on the board {}: {}", outcome.describe(),
                                                    first_line(complaints + outcome.err)));
    }
    return archive;
  }

  /// With -m the files get this machine's time, so that what includes them is built again.
  Result<void> unpack(std::string_view archive) {
    const std::string name = ".cuready-archive";
    return local_->write_file(path::join(root_, name), archive).and_then([&]() -> Result<void> {
      const Outcome outcome = local_->ask(Command{.words = {"tar", "-xmof", name},
                                                  .directory = root_,
                                                  .deadline = std::chrono::minutes(10)});
      std::ignore = local_->remove(path::join(root_, name));
      if (!outcome.succeeded()) {
        return failure(ErrorKind::failed, fmt::format("cannot unpack into {}: tar {}: {}", root_,
                                                      outcome.describe(), first_line(outcome.err)));
      }
      return {};
    });
  }

  Result<void> copy_files(Console& console) {
    const std::vector<SysrootBatch> batches = batches_to_copy(files_, record_);
    std::uint64_t left = 0;
    for (const SysrootBatch& batch : batches) {
      left += batch.bytes;
    }
    auto next_word = std::chrono::steady_clock::now();
    for (const SysrootBatch& batch : batches) {
      if (std::chrono::steady_clock::now() >= next_word) {
        console.progress(fmt::format("Copying from the board: {} to go...", format_bytes(left)));
        next_word = std::chrono::steady_clock::now() + std::chrono::seconds(10);
      }
      auto copied = pack(batch).and_then([&](const auto& archive) { return unpack(archive); });
      for (const std::string& file : batch.paths) {
        record_.files[file] = files_.at(file).state;
      }
      if (auto saved = copied.and_then([&] { return save(); }); !saved) {
        return saved;
      }
      left -= batch.bytes;
    }
    return {};
  }

  /// They are made here, since the board's own may be absolute and would lead out of the copy.
  Result<void> make_links() {
    for (const auto& [file, info] : files_) {
      if (!record_.files.emplace(file, info.state).second) {
        continue;
      }
      const std::string link = root_ + file;
      const std::string text = remote::relative_link(file, info.link_target);
      auto made = local_->remove_tree(link)
                      .and_then([&] { return local_->make_directories(path::parent(link)); })
                      .and_then([&] { return local_->make_link(link, text); });
      if (!made) {
        return made;
      }
    }
    return {};
  }

  Host* local_;
  Host* board_;
  std::string root_;
  BoardFiles files_;
  SysrootRecord record_;
};

}  // namespace

std::string format_sysroot_record(const SysrootRecord& record) {
  std::string text = fmt::format("{}\nstate {}\n", sysroot_record_heading, record.state);
  for (const auto& [file, state] : record.files) {
    text += fmt::format("{} {}\n", state, file);
  }
  return text;
}

std::optional<SysrootRecord> parse_sysroot_record(std::string_view text) {
  constexpr std::string_view state_key = "state ";
  const auto lines = split_lines(text);
  if (lines.size() < 2 || lines[0] != sysroot_record_heading || !lines[1].starts_with(state_key)) {
    return std::nullopt;
  }
  SysrootRecord record{.state = std::string(lines[1].substr(state_key.size()))};
  for (const std::string_view line : std::span(lines).subspan(2)) {
    const auto space = line.find(" /");
    const std::string_view file = space == std::string_view::npos ? "" : line.substr(space + 1);
    if (file.empty() || file != path::normalise(file)) {
      return std::nullopt;
    }
    record.files.emplace(file, line.substr(0, space));
  }
  return record;
}

Result<void> update_sysroot(Host& local, Host& board, Console& console, const BoardPlaces& places,
                            const std::string& sysroot) {
  return SysrootCopy(local, board, sysroot).update(places, console);
}

}  // namespace cuready::cross
