#include "build/explain_log.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "probe/machine.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

constexpr std::size_t log_piece_size = std::size_t{128} << 10U;

/// The first bytes of a compressed file, and the command that prints what it holds.
constexpr auto compressed_log_formats =
    std::to_array<std::pair<std::string_view, std::string_view>>({
        {"\x1F\x8B\x08", "zcat"},
        {"PK\x03\x04", "unzip -p"},
        {"\xFD\x37zXZ", "xzcat"},
        {"\x28\xB5\x2F\xFD", "zstdcat"},
    });

/// Where toolkits, conda and wheels keep libraries, under a prefix such as /usr/local.
constexpr auto library_folders_in_prefix = std::to_array<std::string_view>({
    "lib",
    "lib64",
    "cuda*/lib64",
    "cudnn*/lib*",
    "lib/python3*/*-packages/nvidia/*/lib",
    "lib/python3*/*-packages/torch/lib",
});

std::vector<std::string> library_prefixes(const HostReader& host, const Inventory& inventory) {
  const Environment& environment = host.facts().environment;
  std::vector<std::string> prefixes = {variable(environment, "VIRTUAL_ENV"),
                                       variable(environment, "CONDA_PREFIX"), "/usr/local", "/opt"};
  if (const std::string home = variable(environment, "HOME"); !home.empty()) {
    prefixes.push_back(path::join(home, ".local"));
  }
  if (inventory.python) {
    add_once(prefixes, path::parent(path::parent(inventory.python->executable)));
  }
  for (const Toolkit& toolkit : inventory.toolkits) {
    add_once(prefixes, toolkit.root);
  }
  std::erase(prefixes, "");
  return prefixes;
}

std::vector<std::string> find_libraries(const std::vector<std::string>& names,
                                        const HostReader& host, const Inventory& inventory) {
  std::vector<FindFiles> searches;
  for (const std::string& prefix : library_prefixes(host, inventory)) {
    for (const std::string_view folder : library_folders_in_prefix) {
      for (const std::string& name : names) {
        searches.push_back({.directory = prefix, .pattern = path::join(folder, name)});
      }
    }
  }
  std::vector<std::string> paths;
  for (const FindFiles::Answer& files : host.ask_each(searches)) {
    for (const FileInfo& file : files.value_or(std::vector<FileInfo>())) {
      add_once(paths, file.path);
    }
  }
  return paths;
}

}  // namespace

Result<explain::Scan> scan_log(ByteStream& log) {
  explain::Scanner scanner;
  std::string buffer(log_piece_size, '\0');
  for (bool is_first = true;; is_first = false) {
    const Result<std::size_t> size = log.read(buffer);
    if (!size) {
      return failure(size.error());
    }
    if (*size == 0) {
      return scanner.finish();
    }
    const std::string_view piece(buffer.data(), *size);
    for (const auto& [magic, command] : compressed_log_formats) {
      if (is_first && piece.starts_with(magic)) {
        return failure(
            ErrorKind::unrecognised,
            fmt::format("The log is compressed; use `{} FILE | cuready explain`", command));
      }
    }
    scanner.feed(piece);
  }
}

explain::Explanation explain_scan(const explain::Scan& scan, const HostReader& host,
                                  const Inventory* known) {
  const explain::Questions questions = explain::questions_about(scan);
  if (!questions.needs_machine) {
    return explain::explain(scan, nullptr);
  }
  explain::Machine machine{.inventory = known == nullptr ? probe_machine(host) : *known};
  if (!questions.libraries.empty()) {
    machine.libraries = find_libraries(questions.libraries, host, machine.inventory);
  }
  return explain::explain(scan, &machine);
}

std::vector<Finding> errors_in(std::string_view log, const HostReader& host,
                               const Inventory* known) {
  explain::Scanner scanner;
  scanner.feed(log);
  auto findings = explain_scan(scanner.finish(), host, known).findings;
  std::erase_if(findings,
                [](const Finding& finding) { return finding.severity != Severity::error; });
  return findings;
}

}  // namespace cuready
