#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>
#include <vector>

#include "util/result.hpp"

namespace cuready {

using TomlView = toml::node_view<const toml::node>;

/// A syntax error reads "NAME:LINE: what is wrong".
Result<toml::table> parse_toml(std::string_view text, std::string_view name);
/// For the program's own data: a malformed file is a bug, and throws.
toml::table embedded_toml(std::string_view path);

/// The string there, or "".
std::string toml_string(TomlView node);
/// A lone string or the strings of an array.
std::vector<std::string> toml_strings(TomlView node);
/// The tables of an array of tables.
std::vector<TomlView> toml_tables(TomlView node);
/// `text` as a TOML string, with its quotes.
std::string toml_quote(std::string_view text);

}  // namespace cuready
