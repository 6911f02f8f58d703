#include "host/inodes.hpp"

#include <algorithm>
#include <span>

#include "host/native/inodes.hpp"
#include "host/native/local_host.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

Result<void> touch_by_program(const HostReader& host, std::span<const std::string> paths) {
  constexpr std::size_t most_in_a_command = 200;
  std::vector<Command> commands;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    if (index % most_in_a_command == 0) {
      commands.push_back({.words = {"touch", "-c", "--"}, .deadline = std::chrono::minutes(1)});
    }
    commands.back().words.push_back(paths[index]);
  }
  for (const Outcome& outcome : host.ask_each(commands)) {
    if (!outcome.succeeded()) {
      return failure(ErrorKind::failed,
                     "touch " + outcome.describe() + ": " + std::string(first_line(outcome.err)));
    }
  }
  return {};
}

}  // namespace

std::optional<Inode> inode_of(const HostReader& host, const std::string& path) {
  return native::is_local(host) ? native::read_inode(path) : std::nullopt;
}

Result<void> copy_attributes(Host& host, const std::string& path, const Inode& model) {
  return native::is_local(host) ? native::copy_attributes(path, model) : Result<void>();
}

Result<void> make_hard_link(Host& host, const std::string& path, const std::string& existing) {
  if (!native::is_local(host)) {
    return failure(ErrorKind::failed, "cannot link " + path + " on another machine");
  }
  return native::make_hard_link(path, existing);
}

Result<void> touch_files(Host& host, const std::vector<std::string>& paths) {
  if (!native::is_local(host)) {
    return touch_by_program(host, paths);
  }
  for (const std::string& path : paths) {
    if (auto touched = native::touch(path); !touched) {
      return touched;
    }
  }
  return {};
}

}  // namespace cuready
