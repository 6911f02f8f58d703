#include "util/record.hpp"

#include "util/text.hpp"

namespace cuready {
namespace {

std::string unescape_field(std::string_view value) {
  std::string text;
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (value[i] != '\\' || i + 1 == value.size()) {
      text += value[i];
    } else if (const char code = value[++i]; code == 't' || code == 'n') {
      text += code == 't' ? '\t' : '\n';
    } else {
      text += code;
    }
  }
  return text;
}

}  // namespace

std::string Record::text(std::string_view key) const {
  const auto found = fields.find(key);
  return found == fields.end() ? "" : found->second;
}

std::uint64_t Record::number(std::string_view key) const {
  return parse_integer<std::uint64_t>(text(key)).value_or(0);
}

std::chrono::nanoseconds Record::time(std::string_view key) const {
  const auto count = parse_integer<std::int64_t>(text(key)).value_or(0);
  return std::chrono::nanoseconds(count > 0 && count <= longest_recorded_time.count() ? count : 0);
}

Record parse_record(std::string_view line) {
  const auto parts = split(line, '\t');
  Record record{.kind = std::string(parts.front())};
  for (const std::string_view part : std::span(parts).subspan(1)) {
    if (const auto equals = part.find('='); equals != std::string_view::npos) {
      record.fields.emplace(part.substr(0, equals), unescape_field(part.substr(equals + 1)));
    }
  }
  return record;
}

}  // namespace cuready
