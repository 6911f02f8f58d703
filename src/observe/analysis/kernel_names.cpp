#include "observe/analysis/kernel_names.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

constexpr std::size_t longest_kernel_name = 56;

/// Where the bracket opens that the last character of `text` closes, or npos.
std::size_t start_of_last_group(std::string_view text, char opening, char closing) {
  if (!text.ends_with(closing)) {
    return std::string_view::npos;
  }
  int depth = 0;
  for (std::size_t i = text.size(); i-- > 0;) {
    depth += static_cast<int>(text[i] == closing) - static_cast<int>(text[i] == opening);
    if (depth == 0) {
      return i;
    }
  }
  return std::string_view::npos;
}

}  // namespace

std::string kernel_signature(const std::string& symbol) {
  // An extern "C" kernel named "f" would otherwise be read as the type float.
  if (!symbol.starts_with("_Z")) {
    return symbol;
  }
  const std::unique_ptr<char, void (*)(void*)> signature(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return signature ? signature.get() : symbol;
}

std::string short_kernel_name(std::string_view signature) {
  if (signature.starts_with("void ")) {
    signature.remove_prefix(5);
  }
  std::string name = replace_all(signature.substr(0, start_of_last_group(signature, '(', ')')),
                                 "(anonymous namespace)::", "");
  const std::size_t arguments = start_of_last_group(name, '<', '>');
  if (name.size() > longest_kernel_name && arguments != std::string::npos) {
    name = name.substr(0, arguments) + "<...>";
  }
  if (name.size() > longest_kernel_name) {
    name = "..." + name.substr(name.size() - longest_kernel_name + 3);
  }
  return name;
}

std::string distinct_kernel_name(std::string_view signature, std::span<const std::string> others) {
  static const Regex word(R"([A-Za-z_]\w+)");
  std::string name = short_kernel_name(signature);
  std::vector<std::string> namesakes;
  std::size_t earlier = 0;
  for (const std::string& other : others) {
    if (other == signature) {
      earlier = namesakes.size();
    } else if (short_kernel_name(other) == name) {
      namesakes.push_back(other);
    }
  }
  if (namesakes.empty()) {
    return name;
  }
  for (const Match& match :
       name.ends_with("<...>") ? word.search_all(signature) : std::vector<Match>()) {
    if (std::ranges::none_of(namesakes,
                             [&](const auto& other) { return contains(other, match[0]); })) {
      return name.insert(name.size() - 1, std::string(match[0]) + "...");
    }
  }
  return name + " #" + std::to_string(earlier + 1);
}

}  // namespace cuready
