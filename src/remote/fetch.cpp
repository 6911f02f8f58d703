#include "remote/fetch.hpp"

#include <fmt/format.h>

#include <functional>
#include <tuple>

#include "host/conventions.hpp"
#include "remote/archive.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// A file passes through memory whole.
constexpr std::uint64_t largest_fetched_file = std::uint64_t{1} << 30U;
constexpr std::uint64_t fetch_batch_bytes = std::uint64_t{32} << 20U;

Result<std::vector<FileInfo>> matching_files(const HostReader& target, const FindFiles& search) {
  const auto matches = target.ask(search);
  if (!matches || matches->empty()) {
    return failure(ErrorKind::failed, fmt::format("cannot fetch {}: nothing matches it in {}",
                                                  search.pattern, search.directory));
  }
  std::vector<FileInfo> files;
  std::vector<ListTree> trees;
  for (const FileInfo& match : *matches) {
    if (match.kind == FileKind::directory) {
      trees.push_back({.root = match.path, .skipped = {".git"}});
    } else {
      files.push_back(match);
    }
  }
  for (ListTree::Answer& listing : target.ask_each(trees)) {
    if (!listing) {
      return listing;
    }
    append(files, std::move(*listing));
  }
  std::erase_if(files, [](const FileInfo& file) { return file.kind != FileKind::regular; });
  return files;
}

/// Takes as many from the start of `files` as one round trip should carry.
std::span<const FileInfo> take_fetch_batch(std::span<const FileInfo>& files) {
  std::size_t count = 1;
  for (std::uint64_t bytes = files.front().size; count < files.size(); ++count) {
    bytes += files[count].size;
    if (bytes > fetch_batch_bytes) {
      break;
    }
  }
  return std::exchange(files, files.subspan(count)).first(count);
}

/// The name comes from another machine, and Windows reads more into one than a slash.
Result<std::string> fetched_path(const HostFacts& local, const std::string& directory,
                                 const std::string& name) {
  if (!stays_inside(name) || (local.is_windows && name.find_first_of("\\:") != std::string::npos)) {
    return failure(ErrorKind::failed, "cannot fetch " + name + ": no file here can have that name");
  }
  return path::join(directory, name);
}

Result<std::vector<ReadFile::Answer>> read_fetch_batch(const HostReader& target,
                                                       std::span<const FileInfo> batch) {
  std::vector<ReadFile> reads;
  for (const FileInfo& file : batch) {
    if (file.size > largest_fetched_file) {
      return failure(ErrorKind::failed, fmt::format("cannot fetch {}: it is larger than {}",
                                                    file.path, format_bytes(largest_fetched_file)));
    }
    reads.push_back({.path = file.path, .limit = largest_fetched_file});
  }
  return target.ask_each(reads);
}

/// Gives each of `files` to `keep` with its bytes, until something fails.
Result<void> read_each_fetched(
    const HostReader& target, std::span<const FileInfo> files,
    const std::function<Result<void>(const FileInfo&, const std::string&)>& keep) {
  while (!files.empty()) {
    const auto batch = take_fetch_batch(files);
    const auto contents = read_fetch_batch(target, batch);
    if (!contents) {
      return failure(contents.error());
    }
    for (std::size_t i = 0; i < batch.size(); ++i) {
      auto kept =
          contents->at(i).and_then([&](const auto& bytes) { return keep(batch[i], bytes); });
      if (!kept) {
        return kept;
      }
    }
  }
  return {};
}

SentEntry fetched_entry(const FileInfo& file, std::string_view bytes) {
  return {.executable = file.executable,
          .fetched = true,
          .size = bytes.size(),
          .contents = contents_of(bytes),
          .modified_here = untrusted_time,
          .modified_there = file.modified};
}

}  // namespace

Result<std::string> fetch_pattern(const HostFacts& local, const std::string& directory,
                                  const std::string& typed) {
  const std::string whole = path::normalise(path::join(directory, portable_path(local, typed)));
  if (typed.empty() || !path::is_within(whole, directory)) {
    return failure(ErrorKind::usage, fmt::format("--fetch takes a path inside {}, and '{}' is none",
                                                 directory, typed));
  }
  return whole == directory ? "*" : path::relative_to(whole, directory);
}

Result<std::vector<std::string>> fetch_files(Host& local, Host& target, const Mirror& mirror,
                                             const std::string& directory,
                                             const std::string& pattern) {
  const FindFiles search{.directory = mirror.counterpart(directory), .pattern = pattern};
  auto files = matching_files(target, search);
  auto state = files.and_then([&](const auto&) { return read_mirror(target, mirror); });
  if (!state) {
    return failure(state.error());
  }
  const std::string root = mirror.root();
  std::erase_if(*files, [&](const FileInfo& file) {
    const auto sent = state->sent.find(path::relative_to(file.path, root));
    return sent != state->sent.end() && !sent->second.fetched &&
           (file.is_link || state->is_as_sent(sent->first));
  });
  std::vector<std::string> fetched;
  const auto keep = [&](const FileInfo& file, const std::string& bytes) {
    if (path::is_within(file.path, root) && !file.is_link) {
      state->sent[path::relative_to(file.path, root)] = fetched_entry(file, bytes);
    }
    return fetched_path(local.facts(), directory, path::relative_to(file.path, search.directory))
        .and_then([&](const std::string& copy) {
          fetched.push_back(copy);
          return local.write_file(copy, bytes, file.executable);
        });
  };
  return read_each_fetched(target, *files, keep).map([&] {
    // Without this, the only loss is that the files are sent back.
    std::ignore = target.write_file(mirror.manifest_file(), format_manifest(state->sent));
    return fetched;
  });
}

}  // namespace cuready::remote
