#include "remote/sync.hpp"

#include <fmt/format.h>

#include <tuple>

#include "host/remote/full_disk.hpp"
#include "remote/archive.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

SyncResult result_of_plan(const ProjectTree& tree, const SyncPlan& plan, const MirrorState& state) {
  SyncResult result{.deleted = plan.to_delete, .real_root = state.real_root};
  for (const std::string& name : plan.to_send) {
    if (const TreeEntry& entry = tree.entries.at(name); entry.kind != TarKind::directory) {
      result.sent.push_back(name);
      result.bytes += entry.size;
    }
  }
  return result;
}

void announce_sync(const SyncResult& result, Console& console) {
  if (!result.sent.empty()) {
    console.progress(fmt::format("Sending {} ({})", counted(result.sent.size(), "file"),
                                 format_bytes(result.bytes)));
  }
  if (!result.deleted.empty()) {
    console.progress(
        fmt::format("Deleting the target's copy of {}", counted(result.deleted.size(), "file")));
  }
}

/// The steps that change a mirror.
class MirrorWriter {
 public:
  MirrorWriter(ShellHost& target, const Mirror& mirror) : target_(&target), mirror_(&mirror) {}

  /// Others on a shared machine are not to read it.
  Result<void> make_root() {
    StringStream nothing("");
    return feed(
        {"sh", "-c", R"(mkdir -p "$1" && chmod 700 "$0")", mirror_->folder(), mirror_->root()},
        nothing, "/");
  }

  Result<void> save(const Manifest& manifest) {
    return target_->write_file(mirror_->manifest_file(), format_manifest(manifest));
  }

  Result<void> remove(const std::vector<std::string>& files) {
    return for_each({"rm", "-f"}, files);
  }

  /// One that holds a build's files is meant to stay.
  void prune(const std::vector<std::string>& directories) {
    std::ignore = for_each({"rmdir"}, directories);
  }

  Result<void> unpack(TreeArchive& archive) {
    auto unpacked = feed({"tar", "-x", "-m", "--no-same-owner", "--no-same-permissions", "-f", "-"},
                         archive, mirror_->root());
    return archive.error() ? failure(*archive.error()) : unpacked;
  }

  /// What was compiled here may be for another CPU. Dated long ago, it is made again by any build
  /// that knows how, and still serves one that does not.
  Result<void> backdate_compiled(const Manifest& written) {
    std::vector<std::string> names;
    for (const auto& [name, entry] : written) {
      if (entry.compiled) {
        names.push_back(name);
      }
    }
    return for_each({"touch", "-c", "-t", "198001020000"}, names);
  }

 private:
  Result<void> for_each(std::vector<std::string> words, const std::vector<std::string>& names) {
    if (names.empty()) {
      return {};
    }
    std::string list;
    for (const std::string& name : names) {
      list += "./" + name + '\0';
    }
    StringStream input(std::move(list));
    words.insert(words.begin(), {"xargs", "-0"});
    return feed(std::move(words), input, mirror_->root());
  }

  Result<void> feed(std::vector<std::string> words, ByteStream& input, std::string directory) {
    const Command command{.words = std::move(words),
                          .directory = std::move(directory),
                          .environment = {{"LC_ALL", "C"}, {"TAR_OPTIONS", std::nullopt}}};
    const Outcome outcome = target_->run_fed(command, input);
    if (outcome.succeeded()) {
      return {};
    }
    const std::string reason = outcome.ending == Ending::exited && !outcome.err.empty()
                                   ? std::string(first_line(outcome.err))
                                   : command.words.front() + " " + outcome.describe();
    return failure(kind_of_refusal(outcome.err), "cannot send the project: " + reason);
  }

  ShellHost* target_;
  const Mirror* mirror_;
};

/// All that may be there if the sync is cut short, so that nothing that it sent is forgotten.
Manifest intended_manifest(const ProjectTree& tree, const SyncPlan& plan) {
  Manifest manifest = plan.kept;
  for (const std::string& name : plan.to_send) {
    manifest.emplace(name, SentEntry{.kind = tree.entries.at(name).kind});
  }
  return manifest;
}

Manifest completed_manifest(Manifest kept, const Manifest& written, const MirrorState& state) {
  for (auto [name, entry] : written) {
    if (const auto file = state.files.find(name); file != state.files.end()) {
      entry.modified_there = file->second.modified;
    }
    entry.modified_here = trusted_time(entry.modified_here);
    kept.emplace(name, std::move(entry));
  }
  return kept;
}

Result<void> send_planned(const HostReader& local, ShellHost& target, const ProjectTree& tree,
                          const Mirror& mirror, const SyncPlan& plan, SyncResult& result) {
  MirrorWriter writer(target, mirror);
  TreeArchive archive(local, tree, plan.to_send);
  if (auto noted = writer.save(intended_manifest(tree, plan)); !noted) {
    return noted;
  }
  if (auto unpacked = writer.unpack(archive); !unpacked) {
    // It may have filled the disk.
    std::ignore = writer.remove(result.sent);
    return unpacked;
  }
  return writer.backdate_compiled(archive.written())
      .and_then([&] { return read_mirror(target, mirror); })
      .and_then([&](const MirrorState& state) {
        result.real_root = state.real_root;
        return writer.save(completed_manifest(plan.kept, archive.written(), state));
      });
}

}  // namespace

Result<SyncResult> preview_sync(const HostReader& local, const HostReader& target,
                                const ProjectTree& tree, const Mirror& mirror) {
  return read_mirror(target, mirror).and_then([&](const MirrorState& state) {
    return plan_sync(local, tree, state).map([&](const SyncPlan& plan) {
      return result_of_plan(tree, plan, state);
    });
  });
}

Result<SyncResult> sync_tree(const HostReader& local, ShellHost& target, Console& console,
                             const ProjectTree& tree, const Mirror& mirror) {
  auto state = read_mirror(target, mirror);
  const auto plan = state.and_then([&](const auto& now) { return plan_sync(local, tree, now); });
  if (!plan) {
    return failure(plan.error());
  }
  SyncResult result = result_of_plan(tree, *plan, *state);
  const bool is_new = state->real_root.empty();
  if (!is_new && plan->to_send.empty() && plan->kept == state->sent) {
    return result;
  }
  *state = MirrorState();
  announce_sync(result, console);
  MirrorWriter writer(target, mirror);
  if (auto made = is_new ? writer.make_root() : Result<void>(); !made) {
    return failure(made.error());
  }
  // A file system without locks need not stop it.
  const auto lock = target.lock(mirror.folder() + "/lock", Waiting::wait);
  return writer.remove(plan->to_delete)
      .and_then([&] {
        writer.prune(plan->to_prune);
        return plan->to_send.empty() ? writer.save(plan->kept)
                                     : send_planned(local, target, tree, mirror, *plan, result);
      })
      .map([&] { return std::move(result); });
}

}  // namespace cuready::remote
