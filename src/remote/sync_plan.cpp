#include "remote/sync_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "remote/archive.hpp"
#include "util/path.hpp"

namespace cuready::remote {
namespace {

/// A link or a file there that stands where `name` needs a directory.
std::optional<std::string> obstacle_above(const std::string& name, const MirrorState& state) {
  for (std::string above = path::parent(name); !above.empty(); above = path::parent(above)) {
    if (state.files.contains(above)) {
      return above;
    }
  }
  return std::nullopt;
}

/// Reads the file only if its time alone has changed.
Result<bool> has_changed_here(const HostReader& local, const ProjectTree& tree,
                              const std::string& name, const SentEntry& sent) {
  const TreeEntry& entry = tree.entries.at(name);
  if (sent.contents.empty() || entry.kind != sent.kind || entry.size != sent.size ||
      entry.executable != sent.executable) {
    return true;
  }
  if (entry.kind == TarKind::file && entry.modified == sent.modified_here) {
    return false;
  }
  return contents_of(local, tree, name).map([&](const std::string& contents) {
    return contents != sent.contents;
  });
}

Result<bool> needs_sending(const HostReader& local, const ProjectTree& tree,
                           const std::string& name, const MirrorState& state) {
  const auto sent = state.sent.find(name);
  if (sent == state.sent.end()) {
    return true;
  }
  const TarKind kind = tree.entries.at(name).kind;
  if (kind == TarKind::file && sent->second.kind == kind && !state.is_as_sent(name)) {
    if (!state.files.contains(name) || (is_source_name(name) && !sent->second.fetched)) {
      return true;
    }
    // The target has built its own, and ours may be for another CPU.
    if (sent->second.compiled) {
      return false;
    }
  }
  return has_changed_here(local, tree, name, sent->second);
}

/// Whether the file or link under `name` there is the one that cuready put there.
bool is_ours_to_delete(const std::string& name, const SentEntry& sent, const MirrorState& state) {
  const auto there = state.files.find(name);
  if (sent.kind == TarKind::link) {
    // A link to nothing is not listed.
    return there == state.files.end() || there->second.is_link;
  }
  const bool may_be_partial = sent.contents.empty();
  return there != state.files.end() && !sent.fetched &&
         (state.is_as_sent(name) || may_be_partial || is_source_name(name));
}

void plan_deletions(const ProjectTree& tree, const MirrorState& state, SyncPlan& plan) {
  for (const auto& [name, sent] : state.sent) {
    const auto here = tree.entries.find(name);
    const bool is_still_here = here != tree.entries.end() && here->second.kind == sent.kind;
    // Through a link, a name could lead anywhere.
    if (is_still_here || obstacle_above(name, state)) {
      continue;
    }
    if (sent.kind == TarKind::directory) {
      plan.to_prune.push_back(name);
    } else if (is_ours_to_delete(name, sent, state)) {
      plan.to_delete.push_back(name);
    }
  }
  std::ranges::reverse(plan.to_prune);
}

Result<void> check_way_is_clear(const SyncPlan& plan, const MirrorState& state) {
  for (const std::string& name : plan.to_send) {
    const auto obstacle = obstacle_above(name, state);
    if (obstacle && !std::ranges::binary_search(plan.to_delete, *obstacle)) {
      return failure(ErrorKind::failed,
                     fmt::format("cannot send {}: on the target, {}/{} is not a directory, and is "
                                 "not cuready's to delete",
                                 name, state.real_root, *obstacle));
    }
  }
  return {};
}

}  // namespace

Result<SyncPlan> plan_sync(const HostReader& local, const ProjectTree& tree,
                           const MirrorState& state) {
  SyncPlan plan;
  for (const auto& [name, entry] : tree.entries) {
    const auto needed = needs_sending(local, tree, name, state);
    if (!needed) {
      return failure(needed.error());
    }
    if (*needed) {
      plan.to_send.push_back(name);
    } else {
      const auto kept = plan.kept.emplace_hint(plan.kept.end(), name, state.sent.at(name));
      kept->second.modified_here = trusted_time(entry.modified);
    }
  }
  plan_deletions(tree, state, plan);
  return check_way_is_clear(plan, state).map([&] { return std::move(plan); });
}

std::chrono::nanoseconds trusted_time(std::chrono::nanoseconds modified) {
  // FAT's ticks are the longest.
  constexpr std::chrono::seconds longest_tick(2);
  const auto age = std::chrono::system_clock::now().time_since_epoch() - modified;
  return std::chrono::abs(age) <= longest_tick ? untrusted_time : modified;
}

}  // namespace cuready::remote
