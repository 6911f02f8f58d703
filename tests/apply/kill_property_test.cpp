// Seeded runs of edits, ports, outputs, deliveries and undos, any of which may be killed between
// two of its changes to the disk.

#include <gmock/gmock.h>

#include <array>
#include <random>
#include <set>

#include "apply/apply.hpp"
#include "apply/history.hpp"
#include "apply/overwrite.hpp"
#include "apply/roll_back.hpp"
#include "apply/undo.hpp"
#include "support/memory_host.hpp"
#include "support/required.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

/// A process on `disk` that dies after so many changes: none of the later ones happens.
class MortalHost final : public Host {
 public:
  MortalHost(MemoryHost& disk, int changes) : disk_(&disk), changes_left_(changes) {}

  [[nodiscard]] const HostFacts& facts() const override { return disk_->facts(); }
  [[nodiscard]] std::vector<Answer> ask_all(std::span<const Question> batch) const override {
    return disk_->ask_all(batch);
  }
  [[nodiscard]] Result<std::unique_ptr<ByteStream>> open_stream(
      const std::string& path) const override {
    return disk_->open_stream(path);
  }
  [[nodiscard]] Result<std::unique_ptr<SeekableBytes>> open_seekable(
      const std::string& path) const override {
    return disk_->open_seekable(path);
  }
  Outcome run(const Command& command, const Streams& streams) override {
    return disk_->run(command, streams);
  }
  Result<void> write_file(const std::string& path, std::string_view bytes,
                          bool executable) override {
    return live().and_then([&] { return disk_->write_file(path, bytes, executable); });
  }
  Result<void> make_directories(const std::string& path) override {
    return live().and_then([&] { return disk_->make_directories(path); });
  }
  Result<std::string> make_unique_directory(const std::string& prefix) override {
    return live().and_then([&] { return disk_->make_unique_directory(prefix); });
  }
  Result<void> make_link(const std::string& path, const std::string& target) override {
    return live().and_then([&] { return disk_->make_link(path, target); });
  }
  Result<void> rename(const std::string& from, const std::string& to) override {
    return live().and_then([&] { return disk_->rename(from, to); });
  }
  Result<void> remove(const std::string& path) override {
    return live().and_then([&] { return disk_->remove(path); });
  }
  Result<void> remove_tree(const std::string& path) override {
    return live().and_then([&] { return disk_->remove_tree(path); });
  }
  Result<std::unique_ptr<FileLock>> lock(const std::string& path, Waiting waiting) override {
    return disk_->lock(path, waiting);
  }

 private:
  Result<void> live() {
    return changes_left_-- > 0 ? Result<void>() : failure(ErrorKind::failed, "killed");
  }

  MemoryHost* disk_;
  int changes_left_;
};

/// Each line that the user writes is unique, and the user never deletes one.
class RandomHistory {
 public:
  explicit RandomHistory(unsigned seed) : random_(seed) {
    for (int count = 0; count < 6; ++count) {
      edit();
    }
  }

  void step() {
    MortalHost process(disk_, pick(3) == 0 ? static_cast<int>(pick(14)) : 1000);
    const std::string output = "output " + std::to_string(pick(1000)) + "\n";
    switch (pick(7)) {
      case 0:
      case 1:
        port(process);
        break;
      case 2:
        std::ignore = save_output(process, "/p/" + any_name(), output);
        break;
      case 3:
        std::ignore = deliver_file(process, {.path = "/p/" + any_name(), .bytes = output});
        break;
      case 4:
        undo(process, {.keep_edits = pick(2) == 0});
        break;
      default:
        edit();
    }
  }

  /// The user's lines that are in no file of the tree once every change has been taken back.
  std::vector<std::string> lost_lines() {
    for (const JournalEntry& entry : read_history(disk_).entries) {
      required(undo_entry(disk_, entry, {.keep_edits = true}));
    }
    std::string all;
    for (const FileInfo& file : required(disk_.ask(ListTree{.root = "/p"}))) {
      all += required(disk_.contents(file.path));
    }
    std::vector<std::string> lost = written_;
    std::erase_if(lost, [&](const std::string& line) { return contains(all, line); });
    return lost;
  }

 private:
  std::size_t pick(std::size_t count) { return random_() % count; }
  std::string any_name() { return std::array{"a.cu", "b.cu", "d/c.h"}.at(pick(3)); }

  /// `line` goes in at a random place, where it replaces a line if `may_replace` says so.
  template <class Predicate>
  std::string with_line(const std::string& text, const std::string& line, Predicate may_replace) {
    const auto views = split_lines(text);
    std::vector<std::string> lines(views.begin(), views.end());
    const auto place = lines.begin() + static_cast<std::ptrdiff_t>(pick(lines.size() + 1));
    if (place != lines.end() && may_replace(*place)) {
      *place = line;
    } else {
      lines.insert(place, line);
    }
    return join(lines, "\n") + "\n";
  }

  void edit() {
    const std::string file = "/p/" + any_name();
    written_.push_back("user " + std::to_string(written_.size()) + ";");
    disk_.add_file(file,
                   with_line(disk_.contents(file).value_or(""), written_.back(),
                             [](const std::string& line) { return !line.starts_with("user"); }));
  }

  /// Its rules replace any line and remove any file, and the user may edit between its rounds.
  void port(Host& process) {
    std::ignore = roll_back_interrupted_round(process, "/p");
    Transaction transaction(process, "port", "/p", ChangeKind::port);
    for (std::size_t rounds = 1 + pick(3); rounds > 0; --rounds) {
      std::vector<FileChange> changes;
      for (const std::string& name : std::set{any_name(), any_name()}) {
        const FileBytes before = disk_.contents("/p/" + name);
        const std::string after =
            with_line(before.value_or(""), "ported " + std::to_string(pick(3)),
                      [](const std::string& /*line*/) { return true; });
        changes.push_back({name, before, before && pick(8) == 0 ? FileBytes() : after});
      }
      if (!transaction.apply(changes)) {
        return;
      }
      if (pick(2) == 0) {
        edit();
      }
    }
    std::ignore = transaction.finish();
  }

  void undo(Host& process, UndoOptions options) {
    if (const auto entries = read_history(disk_).entries; !entries.empty()) {
      std::ignore =
          undo_entry(process, entries.at(pick(4) == 0 ? pick(entries.size()) : 0), options);
    }
  }

  MemoryHost disk_;
  std::mt19937 random_;
  std::vector<std::string> written_;
};

TEST(KillProperty, EveryLineOfTheUsersIsInTheTreeOrComesBackByUndo) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    RandomHistory history(seed);
    for (int step = 0; step < 12; ++step) {
      history.step();
    }
    ASSERT_THAT(history.lost_lines(), testing::IsEmpty()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace cuready::test
