#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "commands/port/engine/change.hpp"
#include "commands/port/engine/source_tree.hpp"

namespace cuready::port {

/// Translates byte offsets across the edits of one file.
class OffsetMap {
 public:
  /// Records that [begin, end) became [new_begin, new_end). Calls come in the file's order.
  void add(std::size_t begin, std::size_t end, std::size_t new_begin, std::size_t new_end);

  /// An offset inside replaced text goes to the start of its counterpart.
  [[nodiscard]] std::size_t forward(std::size_t offset) const;
  [[nodiscard]] std::size_t backward(std::size_t offset) const;

 private:
  using Ranges = std::vector<std::pair<std::size_t, std::size_t>>;
  static std::size_t translate(const Ranges& from, const Ranges& to, std::size_t offset);

  Ranges before_;
  Ranges after_;
};

/// By path, for every file that a batch edited, made or removed.
using OffsetMaps = std::map<std::string, OffsetMap, std::less<>>;

/// The changes of one pass that do not get in each other's way.
class EditBatch {
 public:
  explicit EditBatch(SourceTree& tree) : tree_(tree) {}

  /// Takes the change whole, unless it overlaps one already taken or does not fit the tree.
  bool take(const Change& change);
  [[nodiscard]] bool empty() const;

  /// Writes what was taken into the tree. Insertions at one place keep the order of their taking,
  /// except that whole lines lead, and then those of a lower Edit::order.
  OffsetMaps commit();

 private:
  /// The key is (begin, end).
  using FileEdits = std::multimap<std::pair<std::size_t, std::size_t>, Edit>;

  [[nodiscard]] bool fits(const Edit& edit) const;
  [[nodiscard]] bool has(const Edit& edit) const;
  [[nodiscard]] bool fits_files(const Change& change) const;

  SourceTree& tree_;
  std::map<std::string, FileEdits> edits_;
  std::map<std::string, std::string> new_files_;
  std::set<std::string> removed_files_;
};

}  // namespace cuready::port
