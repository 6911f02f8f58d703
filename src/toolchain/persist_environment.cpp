#include "toolchain/persist_environment.hpp"

#include <fmt/format.h>

#include "apply/startup_block.hpp"
#include "host/conventions.hpp"
#include "host/home.hpp"
#include "toolchain/environment.hpp"
#include "util/lists.hpp"
#include "util/marked_block.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// PowerShell 7 has a folder of its own, and shows that it started us by having put that folder in
/// PSModulePath.
std::string windows_profile(const HostReader& host) {
  const std::string documents = documents_of(host);
  const bool is_seven =
      has(path_list_variable(host.facts(), "PSMODULEPATH"), documents + "/PowerShell/Modules");
  return documents + (is_seven ? "/PowerShell" : "/WindowsPowerShell") + "/profile.ps1";
}

Result<std::string> startup_file(const HostReader& host, const std::string& home, Shell shell) {
  const HostFacts& facts = host.facts();
  const auto directory_or = [&](std::string_view name, const std::string& fallback) {
    const std::string value = variable(facts.environment, name);
    return path::is_absolute(value) ? path::normalise(value) : fallback;
  };
  const std::string config = directory_or("XDG_CONFIG_HOME", path::join(home, ".config"));
  switch (shell) {
    case Shell::bash:
      return path::join(home, ".bashrc");
    case Shell::zsh:
      return path::join(directory_or("ZDOTDIR", home), ".zshrc");
    case Shell::fish:
      return config + "/fish/config.fish";
    case Shell::powershell:
      return facts.is_windows ? windows_profile(host) : config + "/powershell/profile.ps1";
    case Shell::cmd:
      break;
  }
  return failure(
      ErrorKind::usage,
      "cmd has no start-up file; save `cuready env --shell cmd` as a .cmd file and call it");
}

Result<std::string> startup_block(Host& host, const Toolchain& toolchain, Shell shell) {
  auto recipe = toolchain_recipe(host, toolchain);
  if (!recipe) {
    return failure(recipe.error());
  }
  // CUDACXX is an order to cuready itself, and would keep it from ever choosing another toolkit.
  if (!host.facts().environment.contains("CUDACXX")) {
    recipe->values.erase("CUDACXX");
  }
  for (auto& [name, directories] : recipe->leading) {
    for (std::string& directory : directories) {
      directory = native_path(host.facts(), directory);
    }
  }
  return fmt::format("# {}. `cuready env --persist` rewrites this block.\n{}", describe(toolchain),
                     startup_script(shell, *recipe, list_separator(host.facts())));
}

Result<FileChange> startup_change(const HostReader& host, const std::string& file,
                                  std::string_view block) {
  FileChange change{.path = file};
  if (const auto text = host.ask(ReadFile{file})) {
    change.before = *text;
  } else if (text.error().kind != ErrorKind::absent) {
    return failure(text.error());
  }
  const std::string before = change.before.value_or("");
  if (before.find('\0') != std::string::npos) {
    return failure(ErrorKind::unrecognised, file + " is UTF-16 or binary; save it as UTF-8 first");
  }
  return with_marked_block(before, file, startup_marks, block).map([&](std::string after) {
    change.after = std::move(after);
    return change;
  });
}

}  // namespace

Result<Shell> login_shell(const HostFacts& facts) {
  const std::string named = path_variable(facts, "SHELL");
  if (const auto shell = parse_shell(named)) {
    return *shell;
  }
  if (path::file_name(named).ends_with("csh")) {
    return failure(ErrorKind::usage,
                   fmt::format("cuready cannot write for {}; name another shell with --shell, or "
                               "start this one with `cuready exec -- {}`",
                               named, path::file_name(named)));
  }
  return facts.is_windows ? Shell::powershell : Shell::bash;
}

Result<Plan> persist_environment_plan(Host& host, const Toolchain& toolchain,
                                      std::optional<Shell> shell) {
  const HostFacts& facts = host.facts();
  const std::string_view home_variable = facts.is_windows ? "USERPROFILE" : "HOME";
  const std::string home = home_of(facts);
  if (!path::is_absolute(home)) {
    return failure(ErrorKind::usage, fmt::format("{} names no home directory", home_variable));
  }
  const Result<Shell> chosen = shell ? *shell : login_shell(facts);
  const auto file = chosen.and_then([&](Shell kind) { return startup_file(host, home, kind); });
  if (!file) {
    return failure(file.error());
  }
  auto change = startup_block(host, toolchain, *chosen).and_then([&](const std::string& block) {
    return startup_change(host, *file, block);
  });
  if (!change) {
    return failure(change.error());
  }
  Plan plan{.summary = fmt::format("keep {} in {}", describe(toolchain), path::file_name(*file)),
            .root = path::is_within(*file, home) ? home : path::parent(*file)};
  if (change->before != change->after) {
    change->path = path::relative_to(*file, plan.root);
    plan.changes.push_back(std::move(*change));
  }
  return plan;
}

std::string persisted_block(const FileChange& change) {
  const std::string text = change.after.value_or("");
  const std::size_t start = std::min(text.find(startup_marks.opening), text.size());
  const std::size_t end = text.find(startup_marks.closing, start);
  return fmt::format("{}{}\n", text.substr(start, end - start), startup_marks.closing);
}

}  // namespace cuready
