#include "commands/clean/holdings.hpp"

#include <algorithm>
#include <array>

#include "apply/history.hpp"
#include "apply/journal_record.hpp"
#include "host/folders.hpp"
#include "host/scratch_directory.hpp"
#include "toolchain/install/store.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"

namespace cuready::clean {
namespace {

/// They are named, since CUREADY_HOME may be a folder that has other things in its `cache`.
constexpr auto cache_folders = std::to_array<const char*>({"payloads", "msvc", "cross"});

std::vector<FileInfo> files_under(const HostReader& host, const std::string& folder) {
  return host.ask(ListTree{.root = folder}).value_or(std::vector<FileInfo>());
}

/// Those whose names fit `name`.
std::vector<std::string> folders_in(const HostReader& host, const std::string& folder,
                                    const Regex& name) {
  std::vector<std::string> folders;
  for (const FileInfo& file : host.ask(FindFiles{folder, "*"}).value_or(std::vector<FileInfo>())) {
    if (file.kind == FileKind::directory && !file.is_link &&
        name.match(path::file_name(file.path))) {
      folders.push_back(file.path);
    }
  }
  return folders;
}

Holding measured(const HostReader& host, HoldingKind kind, Disposal disposal,
                 const std::string& folder) {
  Holding holding{.kind = kind, .disposal = disposal, .path = folder};
  for (const FileInfo& file : files_under(host, folder)) {
    holding.bytes += file.is_link ? 0 : file.size;
  }
  return holding;
}

/// The file whose lock a command holds while it works in the holding, or "".
std::string lock_of(const HostFacts& facts, const Holding& holding) {
  if (holding.kind == HoldingKind::build) {
    return holding.path + "/lock";
  }
  if (path::parent(holding.path) == journal_folder(facts)) {
    return journal_folder(facts) + ".lock";
  }
  const Folders folders = folders_of(facts);
  return path::parent(holding.path) == folders.data + "/staging" ? folders.toolchains() + ".lock"
                                                                 : "";
}

bool is_locked(Host& host, const Holding& holding) {
  const std::string file = lock_of(host.facts(), holding);
  if (file.empty() || !host.ask(StatFile{file})) {
    return false;
  }
  const auto lock = host.lock(file, Waiting::fail_at_once);
  return lock && *lock == nullptr;
}

/// Programs are built in its subfolders, and may have been run there.
Holding build_holding(const HostReader& host, const std::string& folder) {
  Holding holding = measured(host, HoldingKind::build, Disposal::safe, folder);
  for (const FileInfo& file : files_under(host, folder)) {
    const bool is_program = file.executable && path::parent(file.path) == folder + "/bin";
    if (path::parent(file.path) != folder && !is_program) {
      holding.results.push_back(file.path);
      holding.disposal = Disposal::ask;
    }
  }
  return holding;
}

Holding journal_holding(const HostReader& host, const std::string& folder) {
  const auto entry = read_journal_entry(host, folder);
  if (!entry && entry.error().kind == ErrorKind::absent) {
    return measured(host, HoldingKind::leftover, Disposal::safe, folder);
  }
  // Even one whose folder is gone may be needed, since that may only have been moved.
  Holding holding = measured(host, HoldingKind::journal, Disposal::ask, folder);
  holding.project = entry ? entry->root : legible_root(host, folder);
  holding.change = entry ? entry->summary : "";
  return holding;
}

Holding copy_holding(const remote::RemoteCopy& copy) {
  const Disposal if_idle = copy.unfetched.empty() ? Disposal::safe : Disposal::ask;
  return {.kind = HoldingKind::copy,
          .disposal = copy.in_use ? Disposal::in_use : if_idle,
          .path = copy.folder,
          .bytes = copy.bytes,
          .project = copy.origin,
          .results = copy.unfetched};
}

}  // namespace

std::vector<Holding> find_holdings(Host& host) {
  static const Regex build_name(R"([0-9a-f]{16}(-.+)?)");
  static const Regex entry_name(R"(\d+(\.\w+)?)");
  const Folders folders = folders_of(host.facts());
  std::vector<Holding> holdings;
  const auto add_if_there = [&](HoldingKind kind, Disposal disposal, const std::string& folder) {
    if (const auto info = host.ask(StatFile{folder}); info && !info->is_link) {
      holdings.push_back(measured(host, kind, disposal, folder));
    }
  };
  for (const char* name : cache_folders) {
    add_if_there(HoldingKind::cache, Disposal::safe, path::join(folders.cache, name));
  }
  for (const std::string& folder : folders_in(host, folders.cache + "/builds", build_name)) {
    holdings.push_back(build_holding(host, folder));
  }
  for (const auto& leftovers :
       {unpublished_stagings(host),
        abandoned_scratch_directories(host, temporary_scratch_prefix(host.facts())),
        abandoned_scratch_directories(host, folders.cache + "/verify/run-")}) {
    for (const std::string& folder : leftovers) {
      holdings.push_back(measured(host, HoldingKind::leftover, Disposal::safe, folder));
    }
  }
  for (const std::string& folder : folders_in(host, journal_folder(host.facts()), entry_name)) {
    holdings.push_back(journal_holding(host, folder));
  }
  for (Holding& holding : holdings) {
    holding.disposal = is_locked(host, holding) ? Disposal::in_use : holding.disposal;
  }
  for (const auto& copy : remote::list_copies(host).value_or(std::vector<remote::RemoteCopy>())) {
    holdings.push_back(copy_holding(copy));
  }
  add_if_there(HoldingKind::sources, Disposal::ask, folders.cache + "/before-port");
  add_if_there(HoldingKind::kept, Disposal::never, folders.data + "/kept");
  add_if_there(HoldingKind::toolchains, Disposal::never, folders.toolchains());
  return holdings;
}

Result<void> remove_holding(Host& host, const Holding& holding) {
  if (holding.kind == HoldingKind::copy) {
    return remote::remove_copy(host, {.folder = holding.path,
                                      .origin = holding.project,
                                      .bytes = holding.bytes,
                                      .unfetched = holding.results});
  }
  const std::string lock_file = lock_of(host.facts(), holding);
  if (lock_file.empty()) {
    return holding.kind == HoldingKind::leftover ? remove_scratch_directory(host, holding.path)
                                                 : host.remove_tree(holding.path);
  }
  const auto lock = host.lock(lock_file, Waiting::fail_at_once);
  if (!lock) {
    return failure(lock.error());
  }
  if (*lock == nullptr ||
      measured(host, holding.kind, holding.disposal, holding.path).bytes != holding.bytes) {
    return failure(ErrorKind::failed, holding.path + " has come into use, and was left alone");
  }
  return holding.kind == HoldingKind::journal ? remove_entry(host, holding.path)
                                              : host.remove_tree(holding.path);
}

}  // namespace cuready::clean
