#include "model/version.hpp"

#include <algorithm>

#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {

Version::Version(std::initializer_list<int> parts) : parts_(parts) {
  for (const int number : parts) {
    text_ += (text_.empty() ? "" : ".") + std::to_string(number);
  }
}

std::optional<Version> Version::parse(std::string_view text) {
  Version version;
  version.text_ = text;
  for (const std::string_view digits : split(text, '.')) {
    const auto number = parse_integer(digits);
    if (!number || digits.starts_with('-')) {
      return std::nullopt;
    }
    version.parts_.push_back(*number);
  }
  return version;
}

std::optional<Version> Version::find_in(std::string_view text) {
  static const Regex dotted(R"(\d+(?:\.\d+)+)");
  const auto match = dotted.search(text);
  return match ? parse((*match)[0]) : std::nullopt;
}

int Version::part(std::size_t index) const {
  return index < parts_.size() ? parts_[index] : 0;
}

Version Version::first(std::size_t count) const {
  Version shorter = *this;
  while (shorter.parts_.size() > std::max<std::size_t>(count, 1)) {
    shorter.parts_.pop_back();
    shorter.text_.erase(shorter.text_.rfind('.'));
  }
  return shorter;
}

bool Version::is_within(const Version& series) const {
  return first(series.size()) == series;
}

bool Version::exceeds(const Version& limit) const {
  return first(limit.size()) > limit;
}

std::weak_ordering Version::operator<=>(const Version& other) const {
  for (std::size_t i = 0; i < std::max(size(), other.size()); ++i) {
    if (part(i) != other.part(i)) {
      return part(i) <=> other.part(i);
    }
  }
  return std::weak_ordering::equivalent;
}

std::string text_of(const std::optional<Version>& version) {
  return version ? version->text() : "";
}

}  // namespace cuready
