#include "remote/mirror.hpp"

#include <fmt/format.h>

#include "host/folders.hpp"
#include "remote/lease.hpp"
#include "util/fingerprint.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

std::string first_folder(const HostFacts& local, const HostFacts& target, const ProjectTree& tree) {
  Fingerprint name;
  name.add(local.host_name).add(local.user).add(tree.root);
  if (tree.is_excerpt) {
    name.add("excerpt");
  }
  return path::join(copies_directory(target), name.text());
}

/// A result that has been fetched is the same on both sides, as if it had been sent.
void add_fetched(MirrorState& state, const Manifest& fetched, const Mirror& mirror) {
  const std::string start = path::relative_to(mirror.root(), mirror.folder().path) + "/";
  for (auto [place, entry] : fetched) {
    const auto file =
        place.starts_with(start) ? state.files.find(place.substr(start.size())) : state.files.end();
    if (file != state.files.end() && !file->second.is_link && is_unchanged(file->second, entry) &&
        !state.is_as_sent(file->first)) {
      entry.fetched = true;
      state.adopted.push_back(file->first);
      state.sent.insert_or_assign(file->first, std::move(entry));
    }
  }
}

}  // namespace

std::string copies_directory(const HostFacts& target) {
  return folders_of(target).cache + "/projects";
}

std::string place_in_copy(const HostFacts& facts, const std::string& root,
                          const std::string& local) {
  const std::size_t inside = path::is_within(local, root) ? root.size() : local.size();
  std::string above = local.substr(0, inside);
  if (facts.is_windows) {
    // Make stumbles over the colon and the space of "C:/Users/Jo Doe".
    above = replace_all(replace_all(above, ":", ""), " ", "_");
  }
  return path::normalise(fmt::format("./{}/{}", above, local.substr(inside)));
}

Mirror::Mirror(const HostFacts& local, const HostFacts& target, const ProjectTree& tree)
    : local_(&local), local_root_(tree.root), folder_{first_folder(local, target, tree)} {}

Mirror Mirror::in_folder(std::string folder) const {
  Mirror other = *this;
  other.folder_.path = std::move(folder);
  return other;
}

std::string Mirror::counterpart(const std::string& local) const {
  return path::normalise(path::join(folder_.tree(), place_in_copy(*local_, local_root_, local)));
}

Result<MirrorLease> lease_mirror(Host& target, Console& console, const Mirror& first) {
  const auto is_reserved = [&](const std::string& folder) {
    return target.ask(StatFile{CopyFolder{folder}.reservation()}).has_value();
  };
  return lease_folder(target, console, first.folder().path, CopyFolder().lock(), is_reserved)
      .map([&](FolderLease lease) {
        return MirrorLease{first.in_folder(std::move(lease.folder)), std::move(lease.lock)};
      });
}

bool is_unchanged(const FileInfo& file, const SentEntry& entry) {
  return file.size == entry.size && file.modified == entry.modified_there;
}

bool MirrorState::is_as_in(const Manifest& manifest, std::string_view name) const {
  const auto entry = manifest.find(name);
  const auto file = files.find(name);
  return entry != manifest.end() && file != files.end() && !file->second.is_link &&
         is_unchanged(file->second, entry->second);
}

Result<MirrorState> read_mirror(const HostReader& target, const Mirror& mirror) {
  const std::string root = mirror.root();
  const CopyFolder& folder = mirror.folder();
  const std::vector<Question> questions = {
      StatFile{root}, ListTree{root, unsent_directories()}, ReadFile{.path = folder.sent_record()},
      ReadFile{.path = folder.rebuilt_record()}, ReadFile{.path = folder.fetched_record()}};
  auto answers = target.ask_all(questions);
  const auto record = [&](std::size_t index) {
    return parse_manifest(std::get<ReadFile::Answer>(answers[index]).value_or(""));
  };
  const auto& top = std::get<StatFile::Answer>(answers[0]);
  auto& listing = std::get<ListTree::Answer>(answers[1]);
  if (!listing) {
    return listing.error().kind == ErrorKind::absent ? Result<MirrorState>()
                                                     : failure(listing.error());
  }
  MirrorState state{
      .sent = record(2), .rebuilt = record(3), .real_root = top ? top->real_path : root};
  for (FileInfo& file : *listing) {
    std::string name = path::relative_to(std::exchange(file.path, {}), root);
    if (!file.is_link) {
      file.real_path = std::string();
    }
    state.files.emplace_hint(state.files.end(), std::move(name), std::move(file));
  }
  add_fetched(state, record(4), mirror);
  return state;
}

}  // namespace cuready::remote
