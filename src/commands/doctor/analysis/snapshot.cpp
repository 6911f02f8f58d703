#include "commands/doctor/analysis/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "diagnosis/inventory_json.hpp"
#include "util/encoding.hpp"
#include "util/json_parser.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

constexpr int snapshot_version = 1;

/// Names that point to nobody, and that paths and products need.
bool is_common_name(const std::string& name) {
  constexpr std::array names = {
      "bin",   "clang",  "cmake",   "compat", "conda", "cuda",   "debian",  "dev",       "fedora",
      "gcc",   "home",   "include", "jetson", "lib",   "linux",  "local",   "localhost", "nano",
      "nvcc",  "nvidia", "opt",     "orin",   "path",  "python", "root",    "system",    "tesla",
      "torch", "ubuntu", "user",    "usr",    "wsl",   "arch",   "cuready", "working"};
  return name.size() < 2 || has(names, to_lower(name)) || parse_integer(name);
}

class Redactor {
 public:
  explicit Redactor(const Identity& identity) {
    const auto literal = [](const std::string& text) { return R"(\Q)" + text + R"(\E)"; };
    if (identity.home.size() > 1) {
      add(R"((?<![\w/.-]))" + literal(identity.home) + R"((?![\w.-]))", "/home/user");
    }
    add(R"((?<=/home/)[^/:\s]+|(?<=[/\\]Users[/\\])[^/\\:;]+)", "user");
    add(R"((?:GPU|MIG)-[0-9a-f][0-9a-f-]*)", "GPU-uuid");
    const std::string short_host(split(identity.host_name, '.').front());
    for (const auto& [name, stand_in] :
         {std::pair(identity.host_name, "host"), std::pair(short_host, "host"),
          std::pair(identity.user, "user")}) {
      if (!is_common_name(name)) {
        add("(?<![a-z0-9])" + literal(name) + "(?![a-z0-9])", stand_in);
      }
    }
  }

  void redact(nlohmann::ordered_json& json) const {
    if (json.is_string()) {
      for (const auto& [pattern, stand_in] : rules_) {
        json = pattern.replace_all(json.get<std::string>(), stand_in);
      }
    } else if (json.is_structured()) {
      for (auto& element : json) {
        redact(element);
      }
    }
  }

 private:
  void add(const std::string& pattern, const std::string& stand_in) {
    rules_.emplace_back(Regex(pattern, Regex::Case::ignored), stand_in);
  }

  std::vector<std::pair<Regex, std::string>> rules_;
};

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
  Redactor(identity).redact(json);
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
