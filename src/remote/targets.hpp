#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/host.hpp"
#include "model/target.hpp"

// The named targets: one file each, under cuready's data folder.
namespace cuready::remote {

std::string format_target(const Target& target);
/// `file` is the path that `text` came from, and gives the target its name.
Result<Target> parse_target(std::string_view text, const std::string& file);

/// By name. A damaged file is an error in its place, and hides no other.
std::vector<Result<Target>> list_targets(const HostReader& local);
/// The stored name that `name` is, or is most likely a slip for.
std::optional<std::string> nearest_target(const HostReader& local, std::string_view name);
/// `absent` if there is none.
Result<Target> load_named_target(const HostReader& local, const std::string& name);
/// Replaces one of the same name.
Result<void> save_target(Host& local, const Target& target);
Result<void> remove_target(Host& local, const std::string& name);

/// What `--on` means by `text`: a stored name, or else an address or an SSH alias.
Result<Target> resolve_target(const HostReader& local, const std::string& text);

}  // namespace cuready::remote
