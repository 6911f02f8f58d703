#include "commands/doctor/analysis/redaction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>

#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready {
namespace {

/// Their values come from a vendor or from cuready, and a GPU called H100 is not the host h100.
constexpr auto product_keys = std::to_array<std::string_view>(
    {"address",  "arch",    "archs",         "cpu",   "cuda",    "device_id", "edition",
     "families", "family",  "kernel_driver", "model", "modules", "name",      "origins",
     "platform", "release", "soc",           "state", "tools",   "variable",  "version"});

void for_each_text(Json& json, const std::function<void(std::string&)>& visit) {
  if (json.is_string()) {
    visit(json.get_ref<std::string&>());
  } else if (json.is_structured()) {
    for (const auto& item : json.items()) {
      if (!has(product_keys, item.key())) {
        for_each_text(item.value(), visit);
      }
    }
  }
}

/// The names along each path in `text`. Only Windows' folder of users has spaces in its names.
std::vector<std::vector<std::string>> paths_in(std::string_view text) {
  static const Regex path(R"((?:[/\\]+(?:(?<=[/\\]Users[/\\])[^/\\:;"\n]+|[^/\\:;,'"()\s]+))+)");
  std::vector<std::vector<std::string>> paths;
  for (const Match& match : path.search_all(text)) {
    const std::string slashed = replace_all(match[0], "\\", "/");
    auto& names = paths.emplace_back();
    for (const std::string_view name : split(slashed, '/')) {
      if (!name.empty()) {
        names.emplace_back(name);
      }
    }
  }
  return paths;
}

bool is_listed(std::string_view list, std::string_view word) {
  static const toml::table lists = embedded_toml("data/common_names.toml");
  return has(toml_strings(lists[list]), to_lower(word));
}

/// Whether even a person or a machine of this name is not given away by it.
bool points_to_nobody(std::string_view name) {
  static const Regex version(R"(v?\d{1,3}(\.\d+)*)");
  return name.size() < 2 || name.starts_with('.') || is_listed("words", name) ||
         version.match(name);
}

/// Whether a folder's name is that of a product, as "cuda-toolkit-12.4" and "lib64" are.
bool is_product_name(std::string_view name) {
  static const Regex letters(R"([^\d\s._+-]+)");
  const auto words = letters.search_all(name);
  return points_to_nobody(name) ||
         (!words.empty() && std::ranges::all_of(words, [](const Match& word) {
           return is_listed("words", word[0]);
         }));
}

class Redactor {
 public:
  Redactor(Json& inventory, const Identity& identity)
      : accounts_(identity.other_users), homes_(path::parent(identity.home)) {
    accounts_.push_back(identity.user);
    accounts_.emplace_back(path::file_name(identity.home));
    // The user's own names come first, and share the plain stand-in.
    add_name(identity.user, "user");
    add_name(std::string(path::file_name(identity.home)), "user");
    add_name(identity.host_name, "host");
    add_name(std::string(split(identity.host_name, '.').front()), "host");
    for_each_text(inventory, [&](const std::string& text) {
      for (const auto& names : paths_in(text)) {
        add_owners(names);
      }
    });
    for (const std::string& name : identity.other_users) {
      add_other_user(name);
    }
  }

  /// One pass replaces them all, so that no stand-in is taken for a name in its turn.
  [[nodiscard]] std::string redacted(const std::string& text, const Regex& pattern) const {
    std::string result;
    std::size_t done = 0;
    for (const Match& match : pattern.search_all(text)) {
      const auto name = stand_ins_.find(to_lower(match[0]));
      result += text.substr(done, match.position - done);
      result += name != stand_ins_.end() ? name->second : "GPU-uuid";
      done = match.position + match[0].size();
    }
    return result + text.substr(done);
  }

  [[nodiscard]] Regex pattern() const {
    std::vector<std::string> names;
    for (const auto& entry : stand_ins_) {
      names.push_back(entry.first);
    }
    std::ranges::sort(names, std::greater{}, &std::string::size);
    std::string choices = "(?:GPU|MIG)-[0-9a-f]{8}[0-9a-f-]*";
    for (const std::string& name : names) {
      // A number may follow a name, as in ann2, but h100 is not the host h1.
      choices +=
          fmt::format(R"(|\Q{}\E(?![a-z]|(?<=\d)\d))", replace_all(name, R"(\E)", R"(\E\\E\Q)"));
    }
    return Regex("(?<![a-z0-9])(?:" + choices + ")", Regex::Case::ignored);
  }

 private:
  bool add_name(const std::string& name, const std::string& stand_in) {
    return !points_to_nobody(name) && stand_ins_.try_emplace(to_lower(name), stand_in).second;
  }

  void add_other_user(const std::string& name) {
    others_ += add_name(name, fmt::format("user{}", others_ + 2)) ? 1 : 0;
  }

  /// Finds the names that their place in a path shows to be people's.
  void add_owners(const std::vector<std::string>& names) {
    static const Regex number(R"([-_]?\d+$)");
    std::string above;
    for (std::size_t index = 0; index + 1 < names.size(); ++index) {
      above += "/" + names[index];
      const bool holds_homes = is_listed("homes", number.replace_all(names[index], "")) ||
                               (index == 0 && is_listed("top_homes", names[index])) ||
                               (above == homes_ && index > 0);
      if (!holds_homes) {
        continue;
      }
      // Homes may lie in groups, so an unknown name may have the user's below it. A folder that
      // is private by mistake costs less than a name that stays.
      const std::string& first = names[index + 1];
      const bool is_group = is_listed("groups", first) || first.size() == 1;
      if (!is_group && !is_product_name(first)) {
        add_other_user(first);
      }
      const bool may_be_group = is_group || (!has(accounts_, first) && !is_product_name(first));
      if (may_be_group && index + 2 < names.size() && !is_product_name(names[index + 2])) {
        add_other_user(names[index + 2]);
      }
    }
  }

  std::vector<std::string> accounts_;
  /// The folder that holds the user's own home.
  std::string homes_;
  /// By name in lower case.
  std::map<std::string, std::string> stand_ins_;
  int others_ = 0;
};

}  // namespace

std::vector<std::string> possible_user_names(const Json& inventory) {
  static const Regex account(R"(\d*[A-Za-z_][\w.@-]*)");
  std::set<std::string> names;
  Json copy = inventory;
  for_each_text(copy, [&](const std::string& text) {
    for (const auto& path : paths_in(text)) {
      std::ranges::copy_if(path, std::inserter(names, names.end()), [](const std::string& name) {
        return account.match(name) && !points_to_nobody(name);
      });
    }
  });
  return {names.begin(), names.end()};
}

void redact_names(Json& inventory, const Identity& identity) {
  const Redactor redactor(inventory, identity);
  const Regex pattern = redactor.pattern();
  for_each_text(inventory, [&](std::string& text) { text = redactor.redacted(text, pattern); });
}

}  // namespace cuready
