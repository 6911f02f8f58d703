#include "util/json_parser.hpp"

#include <fmt/format.h>

#include <array>
#include <stdexcept>

namespace cuready {
namespace {

void require_within(std::size_t count, std::size_t limit, std::string_view what) {
  if (count > limit) {
    throw std::length_error(
        fmt::format("more than {} {}, which is beyond cuready's limit", limit, what));
  }
}

}  // namespace

Result<nlohmann::ordered_json> parse_json(std::string_view text) {
  using Event = nlohmann::ordered_json::parse_event_t;
  std::array<std::size_t, deepest_json + 1> keys_at_depth{};
  std::size_t objects = 0;
  const auto measure = [&](int depth, Event event, const nlohmann::ordered_json&) {
    if (event == Event::object_start || event == Event::array_start) {
      require_within(depth + 1, deepest_json, "levels of nesting");
      require_within(event == Event::object_start ? ++objects : 0, most_json_objects, "objects");
      keys_at_depth.at(depth + 1) = 0;
    } else if (event == Event::key) {
      require_within(++keys_at_depth.at(depth), most_json_keys, "keys in one object");
    }
    return true;
  };
  try {
    return nlohmann::ordered_json::parse(text, measure);
  } catch (const nlohmann::ordered_json::exception& error) {
    const std::string_view words = error.what();
    return failure(ErrorKind::unrecognised, std::string(words.substr(words.find(' ') + 1)));
  } catch (const std::length_error& error) {
    return failure(ErrorKind::unrecognised, error.what());
  }
}

}  // namespace cuready
