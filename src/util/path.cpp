#include "util/path.hpp"

#include <algorithm>
#include <vector>

#include "util/text.hpp"

namespace cuready::path {
namespace {

/// Windows' own long form of the two slashes before a server's name, which alone would be taken
/// for one.
constexpr std::string_view network_root = "//?/UNC/";

/// "/", "C:/", the root of Windows' network, or "".
std::string_view root_of(std::string_view path) {
  if (path.starts_with(network_root)) {
    return network_root;
  }
  if (path.starts_with('/')) {
    return path.substr(0, 1);
  }
  return path.size() >= 3 && path.substr(1, 2) == ":/" ? path.substr(0, 3) : "";
}

}  // namespace

bool is_absolute(std::string_view path) {
  return !root_of(path).empty();
}

std::string join(std::string_view base, std::string_view relative) {
  if (base.empty() || is_absolute(relative)) {
    return std::string(relative);
  }
  std::string result(base);
  if (!relative.empty() && !base.ends_with('/')) {
    result += '/';
  }
  return result.append(relative);
}

std::string parent(std::string_view path) {
  const auto slash = path.rfind('/');
  if (slash == std::string_view::npos) {
    return {};
  }
  return std::string(path.substr(0, std::max(slash, root_of(path).size())));
}

std::string_view file_name(std::string_view path) {
  const auto slash = path.rfind('/');
  return slash == std::string_view::npos ? path : path.substr(slash + 1);
}

std::string_view extension(std::string_view path) {
  const std::string_view name = file_name(path);
  const auto dot = name.rfind('.');
  return dot == std::string_view::npos || dot == 0 ? "" : name.substr(dot);
}

std::string normalise(std::string_view path) {
  const std::string_view root = root_of(path);
  std::vector<std::string> names;
  for (const std::string_view name : split(path.substr(root.size()), '/')) {
    if (name == ".." && !names.empty() && names.back() != "..") {
      names.pop_back();
    } else if (!name.empty() && name != "." && (name != ".." || root.empty())) {
      names.emplace_back(name);
    }
  }
  const std::string result = std::string(root) + cuready::join(names, "/");
  return result.empty() ? "." : result;
}

bool is_within(std::string_view path, std::string_view directory) {
  return !directory.empty() && path.starts_with(directory) &&
         (path.size() == directory.size() || directory.ends_with('/') ||
          path[directory.size()] == '/');
}

std::string relative_to(std::string_view path, std::string_view directory) {
  if (!is_within(path, directory)) {
    return std::string(path);
  }
  path.remove_prefix(directory.size());
  return normalise(path.starts_with('/') ? path.substr(1) : path);
}

std::string from_windows(std::string_view native) {
  std::string path = replace_all(native, "\\", "/");
  constexpr std::string_view long_form = "//?/";
  if (path.starts_with(long_form)) {
    path.erase(0, path.starts_with(network_root) ? 0 : long_form.size());
  } else if (path.starts_with("//") && !path.starts_with("//./")) {
    path.replace(0, 2, network_root);
  }
  if (path.size() >= 2 && path[1] == ':' && path[0] >= 'a' && path[0] <= 'z') {
    path[0] = static_cast<char>(path[0] - 'a' + 'A');
  }
  return path;
}

std::string to_windows(std::string_view path) {
  const bool on_network = path.starts_with(network_root);
  path.remove_prefix(on_network ? network_root.size() : 0);
  return (on_network ? R"(\\)" : "") + replace_all(path, "/", "\\");
}

}  // namespace cuready::path
