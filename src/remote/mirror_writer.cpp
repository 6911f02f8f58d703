#include "remote/mirror_writer.hpp"

#include <set>
#include <tuple>

#include "host/remote/full_disk.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

void discard_output(const std::string& /*output*/) {}

}  // namespace

Result<void> MirrorWriter::make_root() {
  StringStream nothing("");
  return feed({"sh", "-c", R"(mkdir -p "$1" && chmod 700 "$0")", mirror_->folder().path,
               mirror_->root()},
              nothing, "/")
      .map(discard_output);
}

Result<void> MirrorWriter::save(const Manifest& sent) {
  return target_->write_file(mirror_->folder().sent_record(), format_manifest(sent));
}

Result<void> MirrorWriter::remove(const std::vector<std::string>& files) {
  return for_each({"rm", "-f"}, files).map(discard_output);
}

void MirrorWriter::prune(const std::vector<std::string>& directories) {
  std::ignore = for_each({"rmdir"}, directories);
}

Result<std::string> MirrorWriter::move_aside(const std::vector<std::string>& names) {
  const CopyFolder& folder = mirror_->folder();
  return target_->make_unique_directory(folder.kept() + "/v").and_then([&](const std::string& top) {
    std::string aside =
        path::normalise(path::join(top, path::relative_to(mirror_->root(), folder.tree())));
    const std::string script =
        R"(for name; do mkdir -p "$0/${name%/*}" && mv -T "$name" "$0/$name" || exit 255; done)";
    return for_each({"sh", "-c", script, aside}, names).map([&](const auto&) { return aside; });
  });
}

std::vector<std::string> MirrorWriter::drop_equal(const std::string& aside,
                                                  std::vector<std::string> names) {
  const std::string script = R"(for name; do
    if [ ! -L "$name" ] && cmp -s "$name" "$0/$name" && rm -f "$0/$name"; then
      printf '%s\0' "${name#./}"
    fi
  done)";
  const std::string listing = for_each({"sh", "-c", script, aside}, names).value_or("");
  const auto dropped = split(listing, '\0');
  const std::set<std::string_view> equal(dropped.begin(), dropped.end());
  std::erase_if(names, [&](const std::string& name) { return equal.contains(name); });
  return names;
}

Result<void> MirrorWriter::unpack(TreeArchive& archive) {
  auto unpacked = feed({"tar", "-x", "-m", "--no-same-owner", "--no-same-permissions", "-f", "-"},
                       archive, mirror_->root());
  return archive.error() ? failure(*archive.error()) : unpacked.map(discard_output);
}

Result<void> MirrorWriter::backdate(const std::vector<std::string>& files) {
  return for_each({"touch", "-c", "-t", "198001020000"}, files).map(discard_output);
}

void MirrorWriter::await_next_second() {
  std::ignore = target_->ask(Command{.words = {"sleep", "1"}});
}

Result<std::string> MirrorWriter::for_each(std::vector<std::string> words,
                                           const std::vector<std::string>& names) {
  if (names.empty()) {
    return "";
  }
  std::string list;
  for (const std::string& name : names) {
    list += "./" + name + '\0';
  }
  StringStream input(std::move(list));
  words.insert(words.begin(), {"xargs", "-0"});
  return feed(std::move(words), input, mirror_->root());
}

Result<std::string> MirrorWriter::feed(std::vector<std::string> words, ByteStream& input,
                                       std::string directory) {
  const Command command{.words = std::move(words),
                        .directory = std::move(directory),
                        .environment = {{"LC_ALL", "C"}, {"TAR_OPTIONS", std::nullopt}}};
  Outcome outcome = target_->run_fed(command, input);
  if (outcome.succeeded()) {
    return std::move(outcome.out);
  }
  const std::string reason = outcome.ending == Ending::exited && !outcome.err.empty()
                                 ? std::string(first_line(outcome.err))
                                 : command.words.front() + " " + outcome.describe();
  return failure(kind_of_refusal(outcome.err), "cannot send the project: " + reason);
}

}  // namespace cuready::remote
