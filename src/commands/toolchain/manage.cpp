#include "commands/toolchain/manage.hpp"

#include <fmt/format.h>

#include "compat/typed_versions.hpp"
#include "model/project_config_edit.hpp"
#include "toolchain/install/store.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// "12.9" and "cuda-12" both name cuda-12.9.
bool names_part(std::string_view name, const ToolchainPart& part) {
  const std::string prefix = fmt::format("{}-", name_of(part.kind));
  if (name.starts_with(prefix)) {
    name.remove_prefix(prefix.size());
  } else if (part.kind != PartKind::cuda) {
    return false;
  }
  const auto version = Version::parse(name);
  return version && part.version.is_within(*version);
}

Result<ToolchainPart> find_named_part(const HostReader& host, std::string_view name) {
  std::vector<ToolchainPart> matches;
  std::vector<std::string> names;
  for (const ToolchainPart& part : installed_parts(host)) {
    names.push_back(part.name());
    if (names_part(name, part)) {
      matches.push_back(part);
    }
  }
  if (matches.size() == 1) {
    return matches.front();
  }
  return failure(ErrorKind::usage,
                 fmt::format("'{}' names {} that cuready installed; it has installed {}", name,
                             matches.empty() ? "nothing" : "more than one toolchain",
                             names.empty() ? "none" : join(names, ", ")));
}

}  // namespace

Result<void> read_toolchain_name(std::string_view name, ToolchainRequest& request) {
  if (const auto cuda = parse_cuda_name(name)) {
    request.cuda = cuda;
  } else if (const auto compiler = CompilerId::parse(name)) {
    request.compiler = compiler;
  } else if (!name.empty()) {
    return failure(ErrorKind::usage,
                   fmt::format("'{}' is neither a toolkit such as 12.9 or cuda-12.9 nor a compiler "
                               "such as gcc-13",
                               name));
  }
  return {};
}

Result<Plan> pin_toolchain_plan(const HostReader& host, const std::string& directory,
                                const ProjectSettings& project, const ToolchainRequest& pins) {
  const std::string file = project.path.value_or(path::join(directory, project_config_name));
  FileChange change{.path = std::string(project_config_name)};
  if (project.path) {
    const auto text = host.ask(ReadFile{file});
    if (!text) {
      return failure(text.error());
    }
    change.before = *text;
  }
  return with_toolchain_pins(change.before.value_or(""), file, pins).map([&](std::string edited) {
    change.after = std::move(edited);
    Plan plan{.summary = "pin the toolchain in cuready.toml", .root = path::parent(file)};
    if (change.before != change.after) {
      plan.changes.push_back(change);
    }
    return plan;
  });
}

Result<Removal> remove_toolchain(Host& host, Console& console, std::string_view name,
                                 bool dry_run) {
  auto part = find_named_part(host, name);
  if (!part || dry_run) {
    return part.map([](const ToolchainPart& found) { return Removal{.part = found}; });
  }
  const auto store = ToolchainStore::open(host, console);
  if (!store) {
    return failure(store.error());
  }
  return (*store)->remove(part->directory).map([&] {
    return Removal{.part = *part, .findings = (*store)->notes()};
  });
}

}  // namespace cuready
