#pragma once

#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "model/version.hpp"
#include "util/toml.hpp"

// For the files of this module that read a table in data/.
namespace cuready {

inline std::optional<Version> optional_version(TomlView node) {
  return Version::parse(toml_string(node));
}

inline Version required_version(TomlView node) {
  return optional_version(node).value();
}

/// `read` makes a value of each row of the array `key`.
template <class Read>
auto read_rows(const toml::table& file, std::string_view key, Read read) {
  std::vector<std::invoke_result_t<Read, TomlView>> rows;
  for (const TomlView row : toml_tables(file[key])) {
    rows.push_back(read(row));
  }
  return rows;
}

}  // namespace cuready
