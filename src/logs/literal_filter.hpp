#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cuready::explain {

/// Finds any of many literals in one pass, by a hash of the four bytes at each position.
class LiteralFilter {
 public:
  static constexpr std::size_t shortest_literal = 4;
  /// Of a longer literal, only a part of this size is looked for.
  static constexpr std::size_t longest_literal = 24;

  LiteralFilter();

  /// `literal` must have at least `shortest_literal` bytes.
  void add(std::string_view literal, std::size_t tag);
  void remove(std::size_t tag);
  /// Adds to `tags`, once each, those of the literals that end after the first `skipped` bytes.
  void find(std::string_view text, std::size_t skipped, std::vector<std::size_t>& tags) const;

 private:
  struct Entry {
    /// Its last four bytes are those that are hashed.
    std::string literal;
    std::size_t tag = 0;
  };

  /// For each hash, its place in `buckets_`. Place 0 is empty.
  std::vector<std::uint16_t> places_;
  std::vector<std::vector<Entry>> buckets_;
};

}  // namespace cuready::explain
