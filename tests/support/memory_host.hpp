#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/host.hpp"

namespace cuready::test {

/// A machine that exists only in memory. It starts as an empty x86-64 Linux with no driver.
class MemoryHost final : public Host {
 public:
  using Program = std::function<Outcome(const Command&)>;
  using Host::write_file;

  MemoryHost();

  /// Makes it an empty Windows 11 with a drive C:. Unlike the real one, it tells cases apart.
  void become_windows();
  /// `key` as ReadRegistry has it. The keys above it come to exist too.
  void add_registry_value(const std::string& key, std::string_view name, std::string_view value);
  void add_file(const std::string& path, std::string_view bytes = "");
  void add_program(const std::string& path, Program program);
  /// The entry itself, to change its kind or permissions.
  FileInfo& info(const std::string& path) { return entries_.at(path).info; }
  /// The bytes of a regular file, if there is one.
  [[nodiscard]] std::optional<std::string> contents(const std::string& path) const;
  /// How many batches were asked: the round trips that a distant machine would cost.
  [[nodiscard]] int rounds() const { return rounds_; }
  /// Every command that was run, in order.
  [[nodiscard]] const std::vector<Command>& commands() const { return commands_; }

  HostFacts machine;
  Outcome driver_answer = {.out = "absent libcuda.so.1: cannot open shared object file\n"};
  /// Changes under these directories fail.
  std::set<std::string> read_only;
  /// How many more files can be written before the disk is full.
  std::optional<int> writes_left;

  [[nodiscard]] const HostFacts& facts() const override { return machine; }
  [[nodiscard]] std::vector<Answer> ask_all(std::span<const Question> batch) const override;
  [[nodiscard]] Result<std::unique_ptr<ByteStream>> open_stream(
      const std::string& path) const override;
  [[nodiscard]] Result<std::unique_ptr<SeekableBytes>> open_seekable(
      const std::string& path) const override;
  Outcome run(const Command& command, const Streams& streams) override;
  Result<void> write_file(const std::string& path, std::string_view bytes,
                          bool executable) override;
  Result<void> make_directories(const std::string& path) override;
  Result<std::string> make_unique_directory(const std::string& prefix) override;
  Result<void> make_link(const std::string& path, const std::string& target) override;
  Result<void> rename(const std::string& from, const std::string& to) override;
  Result<void> remove(const std::string& path) override;
  Result<void> remove_tree(const std::string& path) override;
  Result<std::unique_ptr<FileLock>> lock(const std::string& path, Waiting waiting) override;

 private:
  struct Entry {
    FileInfo info;
    std::string bytes;
    std::string link_target;
    Program program;
  };

  [[nodiscard]] std::string resolve(const std::string& path) const;
  [[nodiscard]] std::vector<std::string> children(const std::string& directory) const;
  [[nodiscard]] Result<void> may_change(const std::string& path) const;
  [[nodiscard]] ReadFile::Answer answer(const ReadFile& question) const;
  [[nodiscard]] StatFile::Answer answer(const StatFile& question) const;
  [[nodiscard]] FindFiles::Answer answer(const FindFiles& question) const;
  [[nodiscard]] ListTree::Answer answer(const ListTree& question) const;
  [[nodiscard]] Outcome answer(const Command& command) const;
  [[nodiscard]] Outcome answer(const AskDriver& /*question*/) const { return driver_answer; }
  [[nodiscard]] ReadRegistry::Answer answer(const ReadRegistry& question) const;

  std::map<std::string, Entry> entries_;
  /// By key in upper case.
  std::map<std::string, RegistryKey> registry_;
  int clock_ = 0;
  mutable int rounds_ = 0;
  mutable std::vector<Command> commands_;
};

}  // namespace cuready::test
