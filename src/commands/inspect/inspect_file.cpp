#include "commands/inspect/inspect_file.hpp"

#include <fmt/format.h>

#include "binaries/elf.hpp"
#include "binaries/loader.hpp"
#include "binaries/needs.hpp"
#include "binaries/read.hpp"
#include "build/python_libraries.hpp"
#include "compat/causes.hpp"
#include "host/folders.hpp"
#include "probe/machine.hpp"
#include "probe/python.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"

namespace cuready {
namespace {

std::vector<std::optional<inspect::BinaryHeaders>> read_elf_headers(
    const HostReader& host, const std::vector<std::string>& paths) {
  std::vector<StatFile> questions;
  for (const std::string& path : paths) {
    questions.push_back({.path = path});
  }
  std::vector<std::optional<inspect::BinaryHeaders>> headers;
  for (const auto& info : host.ask_each(questions)) {
    headers.emplace_back();
    if (!info) {
      continue;
    }
    auto layout = host.open_seekable(info->path).and_then([](const auto& bytes) {
      return inspect::read_elf(*bytes);
    });
    if (layout) {
      headers.back() = std::move(*layout);
    }
  }
  return headers;
}

bool is_loaded_by_glibc(const inspect::Contents& contents, const HostFacts& facts) {
  return (contents.format == inspect::Format::elf_executable ||
          contents.format == inspect::Format::elf_shared_library) &&
         !facts.is_windows && contents.binaries.front().cpu == facts.cpu;
}

/// The directory that $ORIGIN stands for: a program's has its links resolved, a library's not.
std::string path_as_loaded(const HostReader& host, const std::string& file,
                           inspect::Format format) {
  std::string path = absolute_path(host.facts(), file);
  const auto info = host.ask(StatFile{.path = path});
  return info && format == inspect::Format::elf_executable ? info->real_path : path;
}

std::vector<inspect::LibraryLoad> trace_libraries(const HostReader& host, const std::string& file,
                                                  const inspect::Binary& binary,
                                                  const Inventory& inventory) {
  const std::string path = path_as_loaded(host, file, binary.format);
  const auto look_up = [&](const std::vector<std::string>& paths) {
    return read_elf_headers(host, paths);
  };
  auto loads = inspect::trace_loader(binary, path, inventory, look_up);
  if (std::ranges::count(loads, inspect::LibrarySource::missing, &inspect::LibraryLoad::source) ==
      0) {
    return loads;
  }
  // Only the full probe looks into toolkits and wheels, where the missing one may be.
  return inspect::trace_loader(binary, path, probe_machine(host), look_up);
}

/// The PyTorch of the environment that holds the file, or else the active one.
std::optional<Torch> torch_for_extension(const HostReader& host, const std::string& file) {
  static const Regex site(R"((.*)/lib/python[\d.]+/site-packages/.*)");
  std::optional<Python> python;
  Survey survey(host);
  if (const auto match = site.match(file)) {
    probe_python_at(survey, std::string((*match)[1]) + "/bin/python3", python);
  } else {
    probe_python(survey, python);
  }
  survey.finish();
  return python.value_or(Python()).torch;
}

void check_torch_symbols(const HostReader& host, inspect::Inspection& inspection) {
  if (std::ranges::none_of(inspection.contents.binaries.front().linkage.needed, is_torch_library)) {
    return;
  }
  const std::string file = absolute_path(host.facts(), inspection.file);
  const auto torch = torch_for_extension(host, file);
  const std::string symbol = torch ? missing_torch_symbols(host, *torch, {file}).front() : "";
  if (!symbol.empty()) {
    inspection.verdict = Verdict::fails;
    inspection.findings.insert(inspection.findings.begin(),
                               make_finding("extension-built-for-other-torch",
                                            {{"file", std::string(path::file_name(file))},
                                             {"torch", torch->version},
                                             {"symbol", symbol}},
                                            {"that PyTorch is in " + torch->directory}));
  }
}

}  // namespace

Result<inspect::Inspection> inspect_file(const HostReader& host, const std::string& file,
                                         const inspect::NamedTarget& named) {
  const auto bytes = host.open_seekable(file);
  if (!bytes) {
    return failure(bytes.error());
  }
  auto contents = inspect::read_contents(**bytes);
  if (!contents) {
    return failure(contents.error().kind,
                   fmt::format("cannot inspect {}: {}", file, contents.error().message));
  }

  const bool is_loadable = is_loaded_by_glibc(*contents, host.facts());
  const Inventory inventory = is_loadable || !named.gpu ? probe_gpus(host) : Inventory();
  auto libraries = is_loadable ? trace_libraries(host, file, contents->binaries.front(), inventory)
                               : inspect::list_needed_libraries(*contents);
  inspect::MachineFacts target =
      inspect::target_of(named, inventory, inspect::is_for_windows(*contents));
  inspect::Inspection inspection =
      inspect::judge(file, std::move(*contents), std::move(target), std::move(libraries));
  if (is_loadable) {
    check_torch_symbols(host, inspection);
  }
  return inspection;
}

}  // namespace cuready
