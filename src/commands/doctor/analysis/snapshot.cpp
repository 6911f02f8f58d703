#include "commands/doctor/analysis/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "diagnosis/inventory_json.hpp"
#include "util/encoding.hpp"
#include "util/json_parser.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

constexpr int snapshot_version = 1;

/// What lies between the outer braces. A snapshot is ASCII and holds no NUL.
std::string json_part_of(std::string text) {
  std::erase(text, '\0');
  text.erase(text.find_last_of('}') + 1);
  // Blanking what goes before keeps the line numbers.
  const auto start = std::ranges::find(text, '{');
  std::replace_if(text.begin(), start, [](char c) { return c != '\n'; }, ' ');
  return text;
}

}  // namespace

std::string write_snapshot(const Inventory& inventory, const Identity& identity) {
  nlohmann::ordered_json json = inventory_to_json(inventory);
  redact_names(json, identity);
  const nlohmann::ordered_json snapshot = {{"cuready_snapshot", snapshot_version},
                                           {"inventory", json}};
  return snapshot.dump(1, ' ', true, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

Result<Inventory> read_snapshot(std::string_view bytes, std::string_view name) {
  const auto refuse = [name](std::string_view reason) {
    return failure(ErrorKind::unrecognised, fmt::format("{} {}", name, reason));
  };
  const std::string text = decode_text(bytes);
  if (!contains(json_part_of(text + "}"), "cuready_snapshot")) {
    return refuse("is not a snapshot; `cuready doctor --save` writes one");
  }
  auto parsed = parse_json(json_part_of(text));
  if (!parsed) {
    return refuse("is cut short or damaged: " + parsed.error().message);
  }
  nlohmann::ordered_json& snapshot = *parsed;
  if (const auto& version = snapshot["cuready_snapshot"]; version != snapshot_version) {
    return refuse(version.is_number_integer() && version > snapshot_version
                      ? "was written by a newer cuready"
                      : "is damaged: cuready_snapshot is no version of the format");
  }
  auto inventory = inventory_from_json(snapshot["inventory"]);
  return inventory ? inventory : refuse("is damaged: " + inventory.error().message);
}

}  // namespace cuready
