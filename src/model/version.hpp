#pragma once

#include <compare>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuready {

/// A dotted version. Missing parts compare as 0, so 12 equals 12.0.
class Version {
 public:
  Version() = default;
  Version(std::initializer_list<int> parts);

  /// All of `text` must be a version: "12.4", "580.65.06".
  static std::optional<Version> parse(std::string_view text);
  /// The first dotted version anywhere in `text`.
  static std::optional<Version> find_in(std::string_view text);

  /// Part 0 is the major version. A missing part is 0.
  [[nodiscard]] int part(std::size_t index) const;
  [[nodiscard]] std::size_t size() const { return parts_.size(); }
  /// At most the first `count` parts.
  [[nodiscard]] Version first(std::size_t count) const;
  /// Major and minor: how CUDA releases are named.
  [[nodiscard]] Version release() const { return {part(0), part(1)}; }
  /// 12.4.131 is within 12 and within 12.4.
  [[nodiscard]] bool is_within(const Version& series) const;
  /// Against an inclusive limit of any precision: 13.4 does not exceed 13, and 14.0 does.
  [[nodiscard]] bool exceeds(const Version& limit) const;
  /// As it was written, leading zeros included.
  [[nodiscard]] const std::string& text() const { return text_; }

  std::weak_ordering operator<=>(const Version& other) const;
  bool operator==(const Version& other) const { return std::is_eq(*this <=> other); }

 private:
  std::vector<int> parts_;
  std::string text_;
};

/// Its text, or "" if there is none.
std::string text_of(const std::optional<Version>& version);

}  // namespace cuready
