#include "remote/mirror.hpp"

#include <fmt/format.h>

#include "host/folders.hpp"
#include "remote/project_tree.hpp"
#include "util/fingerprint.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {

Mirror::Mirror(const HostFacts& local, const HostFacts& target, std::string local_root)
    : local_root_(std::move(local_root)),
      is_from_windows_(local.is_windows),
      folder_(fmt::format(
          "{}/projects/{}", folders_of(target).cache,
          Fingerprint().add(local.host_name).add(local.user).add(local_root_).text())) {}

std::string Mirror::counterpart(const std::string& local) const {
  const std::size_t inside =
      path::is_within(local, local_root_) ? local_root_.size() : local.size();
  std::string above = local.substr(0, inside);
  if (is_from_windows_) {
    // Make stumbles over the colon and the space of "C:/Users/Jo Doe".
    above = replace_all(replace_all(above, ":", ""), " ", "_");
  }
  return path::normalise(fmt::format("{}/tree/{}/{}", folder_, above, local.substr(inside)));
}

bool MirrorState::is_as_sent(std::string_view name) const {
  const auto entry = sent.find(name);
  const auto file = files.find(name);
  return entry != sent.end() && file != files.end() && !file->second.is_link &&
         file->second.size == entry->second.size &&
         file->second.modified == entry->second.modified_there;
}

Result<MirrorState> read_mirror(const HostReader& target, const Mirror& mirror) {
  const std::string root = mirror.root();
  const std::vector<Question> questions = {ReadFile{.path = mirror.manifest_file()}, StatFile{root},
                                           ListTree{root, unsent_directories()}};
  auto answers = target.ask_all(questions);
  const auto& top = std::get<StatFile::Answer>(answers[1]);
  auto& listing = std::get<ListTree::Answer>(answers[2]);
  if (!listing) {
    return listing.error().kind == ErrorKind::absent ? Result<MirrorState>()
                                                     : failure(listing.error());
  }
  MirrorState state{.sent = parse_manifest(std::get<ReadFile::Answer>(answers[0]).value_or("")),
                    .real_root = top ? top->real_path : root};
  for (FileInfo& file : *listing) {
    std::string name = path::relative_to(std::exchange(file.path, {}), root);
    file.real_path = std::string();
    state.files.emplace_hint(state.files.end(), std::move(name), std::move(file));
  }
  return state;
}

}  // namespace cuready::remote
