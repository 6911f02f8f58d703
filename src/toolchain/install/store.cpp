#include "toolchain/install/store.hpp"

#include <set>
#include <tuple>

#include "compat/causes.hpp"
#include "host/folders.hpp"
#include "host/locking.hpp"
#include "host/survey.hpp"
#include "toolchain/environment/view.hpp"
#include "toolchain/install/record.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// The files that cuready put in a part, one a line. The record's version covers it.
constexpr std::string_view part_manifest_name = "cuready-files.txt";

std::string staging_directory(const HostFacts& facts) {
  return folders_of(facts).data + "/staging";
}

Result<void> write_part_record(Host& host, const std::string& directory,
                               const ToolchainPart& part) {
  return host.write_file(path::join(directory, toolchain_record_name), format_part_record(part));
}

/// Also measures the part.
Result<void> write_part_manifest(Host& host, const std::string& prefix, ToolchainPart& part) {
  const auto files = host.ask(ListTree{.root = prefix});
  if (!files) {
    return failure(files.error());
  }
  std::string manifest = std::string(part_manifest_name) + "\n";
  manifest.append(toolchain_record_name).append("\n");
  part.bytes = 0;
  for (const FileInfo& file : *files) {
    manifest += path::relative_to(file.path, prefix) + "\n";
    part.bytes += file.is_link ? 0 : file.size;
  }
  return host.write_file(path::join(prefix, part_manifest_name), manifest);
}

/// From `directory`, the files that its manifest does not name.
Result<std::vector<std::string>> foreign_files(const HostReader& host,
                                               const std::string& directory) {
  const auto files = host.ask(ListTree{.root = directory});
  if (!files) {
    return failure(files.error());
  }
  const std::string manifest =
      host.ask(ReadFile{path::join(directory, part_manifest_name)}).value_or("");
  const auto lines = split_lines(manifest);
  const std::set<std::string_view> own(lines.begin(), lines.end());
  std::vector<std::string> foreign;
  for (const FileInfo& file : *files) {
    if (std::string name = path::relative_to(file.path, directory); !own.contains(name)) {
      foreign.push_back(std::move(name));
    }
  }
  return foreign;
}

}  // namespace

std::vector<ToolchainPart> installed_parts(const HostReader& host) {
  std::vector<ToolchainPart> parts;
  Survey survey(host);
  const FindFiles records{.directory = folders_of(host.facts()).toolchains(),
                          .pattern = "*/" + std::string(toolchain_record_name)};
  survey.for_each(records, [&](const FileInfo& record) {
    survey.if_readable(record.path, [&parts, record](const std::string& text) {
      if (auto part = parse_part_record(text)) {
        part->directory = path::parent(record.path);
        parts.push_back(std::move(*part));
      }
    });
  });
  survey.finish();
  return parts;
}

std::vector<std::string> unpublished_stagings(const HostReader& host) {
  std::vector<std::string> directories;
  const auto staged = host.ask(FindFiles{staging_directory(host.facts()), "*"});
  for (const FileInfo& directory : staged.value_or(std::vector<FileInfo>())) {
    const auto prefix = host.ask(StatFile{directory.path + "/prefix"});
    if (!prefix || !prefix->is_link) {
      directories.push_back(directory.path);
    }
  }
  return directories;
}

Result<std::unique_ptr<ToolchainStore>> ToolchainStore::open(Host& host, Console& console) {
  const std::string file = folders_of(host.facts()).toolchains() + ".lock";
  auto lock = lock_with_notice(host, file, console,
                               "Waiting for another cuready to finish with the toolchains");
  if (!lock) {
    return failure(lock.error());
  }
  return std::make_unique<ToolchainStore>(host, std::move(*lock));
}

ToolchainStore::ToolchainStore(Host& host, std::unique_ptr<FileLock> lock)
    : host_(&host), lock_(std::move(lock)) {
  sweep();
}

ToolchainStore::~ToolchainStore() {
  sweep();
}

Result<Staging> ToolchainStore::stage(std::string_view name) {
  const auto directory =
      host_->make_unique_directory(path::join(staging_directory(host_->facts()), name) + "-");
  if (!directory) {
    return failure(directory.error());
  }
  Staging staging{.prefix = *directory + "/prefix", .work = *directory + "/work"};
  return host_->make_directories(staging.work).map([&] { return staging; });
}

Result<void> ToolchainStore::publish(const Staging& staging, ToolchainPart& part) {
  return host_->remove_tree(staging.work)
      .and_then([&] { return write_part_manifest(*host_, staging.prefix, part); })
      .and_then([&] { return write_part_record(*host_, staging.prefix, part); })
      .and_then([&] { return host_->make_directories(path::parent(part.directory)); })
      .and_then([&] { return remove(part.directory); })
      .and_then([&] { return host_->rename(staging.prefix, part.directory); })
      .map([&] { std::ignore = host_->make_link(staging.prefix, part.directory); });
}

Result<void> ToolchainStore::renew(const ToolchainPart& part) {
  return write_part_record(*host_, part.directory, part);
}

Result<void> ToolchainStore::remove(const std::string& directory) {
  const auto info = host_->ask(StatFile{directory});
  if (!info || info->is_link) {
    return host_->remove(directory);
  }
  // Out of sight in one step. The sweep deletes it, or the next one's if this is killed.
  return keep_foreign_files(directory)
      .and_then([&] { return stage("removed"); })
      .and_then([&](const Staging& bin) { return host_->rename(directory, bin.prefix); });
}

Result<void> ToolchainStore::keep_foreign_files(const std::string& directory) {
  const auto foreign = foreign_files(*host_, directory);
  if (!foreign || foreign->empty()) {
    return foreign.map([](const auto&) {});
  }
  const auto kept = host_->make_unique_directory(
      path::join(folders_of(host_->facts()).data + "/kept", path::file_name(directory)) + "-");
  if (!kept) {
    return failure(kept.error());
  }
  for (const std::string& name : *foreign) {
    const std::string target = path::join(*kept, name);
    auto moved = host_->make_directories(path::parent(target)).and_then([&] {
      return host_->rename(path::join(directory, name), target);
    });
    if (!moved) {
      return moved;
    }
  }
  notes_.push_back(make_finding(
      "toolchain-files-kept",
      {{"files", counted(foreign->size(), "file")}, {"from", directory}, {"to", *kept}}));
  return {};
}

void ToolchainStore::sweep() {
  for (const std::string& directory : unpublished_stagings(*host_)) {
    // What an installer is still writing to may resist, until the next sweep.
    std::ignore = host_->remove_tree(directory);
  }
  remove_orphaned_views(*host_);
}

}  // namespace cuready
