#include "remote/cross/deployment.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binaries/judgement.hpp"
#include "binaries/read.hpp"
#include "compat/install_advice.hpp"
#include "compat/machine_gpus.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready::cross {
namespace {

inspect::MachineFacts inspection_target(const Inventory& board) {
  return {.gpus = machine_gpus(board),
          .driver = driver_facts(board),
          .cpu = board.system.cpu,
          .glibc = board.system.glibc};
}

/// Judges one file, and adds the project's libraries that it needs to `artifacts`.
Result<void> inspect_artifact(const HostReader& local, const std::string& file,
                              const std::vector<FileInfo>& tree, const Inventory& board,
                              Artifacts& artifacts) {
  const auto contents = local.open_seekable(file).and_then(
      [](const auto& bytes) { return inspect::read_contents(*bytes); });
  if (!contents) {
    return failure(ErrorKind::failed,
                   fmt::format("cannot inspect {}: {}", file, contents.error().message));
  }
  for (Finding& finding : inspect::judge(file, *contents, inspection_target(board), {}).findings) {
    // A program need not hold a kernel.
    if (finding.severity != Severity::note && finding.id != "no-gpu-code") {
      artifacts.findings.push_back(std::move(finding));
    }
  }
  for (const std::string& name : contents->binaries.front().linkage.needed) {
    const auto is_named = [&](const FileInfo& one) { return path::file_name(one.path) == name; };
    if (const FileInfo* library = find_first(tree, is_named)) {
      add_once(artifacts.libraries, library->path);
    }
  }
  return {};
}

std::string directory_holding(const std::vector<std::string>& files) {
  std::string root = files.empty() ? "/" : path::parent(files.front());
  for (const std::string& file : files) {
    while (!path::is_within(file, root)) {
      root = path::parent(root);
    }
  }
  return root;
}

}  // namespace

Result<Artifacts> inspect_artifacts(const HostReader& local, const std::string& build_root,
                                    const std::vector<std::string>& programs,
                                    const Inventory& board) {
  // Other builds, and a copy of the board's files, have libraries of the same names.
  const std::vector<std::string> skipped = {".*", "CMakeFiles", "cuready*", "sysroot"};
  const auto tree =
      local.ask(ListTree{.root = build_root, .skipped = skipped}).value_or(std::vector<FileInfo>());
  Artifacts artifacts{.programs = programs};
  std::vector<std::string> files = programs;
  // The list grows while it is read, since libraries need libraries.
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (auto judged = inspect_artifact(local, files[index], tree, board, artifacts); !judged) {
      return failure(judged.error());
    }
    for (const std::string& library : artifacts.libraries) {
      add_once(files, library);
    }
  }
  artifacts.root = directory_holding(files);
  artifacts.findings = with_board_advice(ranked(artifacts.findings), board);
  return artifacts;
}

Result<Deployment> deploy(const HostReader& local, Host& board, const Artifacts& artifacts,
                          const std::string& directory) {
  constexpr std::uint64_t largest_program = std::uint64_t{4} << 30U;
  std::vector<std::string> files = artifacts.programs;
  append(files, artifacts.libraries);
  Deployment deployment;
  for (const std::string& file : files) {
    const std::string there = path::join(directory, path::relative_to(file, artifacts.root));
    const auto bytes = local.ask(ReadFile{.path = file, .limit = largest_program});
    if (!bytes) {
      return failure(ErrorKind::failed, bytes.error().message);
    }
    if (const auto sent = board.write_file(there, *bytes, true); !sent) {
      return failure(sent.error());
    }
    if (has(artifacts.programs, file)) {
      deployment.programs.push_back(there);
    } else {
      add_once(deployment.library_directories, path::parent(there));
    }
  }
  return deployment;
}

}  // namespace cuready::cross
