#include "workflow/remote/fetch.hpp"

#include <fmt/format.h>

#include "host/conventions.hpp"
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

Result<void> copy_batch(Host& local, const HostReader& target, std::span<const FileInfo> batch,
                        const FindFiles& search, const std::string& directory,
                        std::vector<std::string>& fetched) {
  std::vector<ReadFile> reads;
  for (const FileInfo& file : batch) {
    if (file.size > largest_fetched_file) {
      return failure(ErrorKind::failed, fmt::format("cannot fetch {}: it is larger than {}",
                                                    file.path, format_bytes(largest_fetched_file)));
    }
    reads.push_back({.path = file.path, .limit = largest_fetched_file});
  }
  const auto contents = target.ask_each(reads);
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const auto file =
        fetched_path(local.facts(), directory, path::relative_to(batch[i].path, search.directory));
    if (!file || !contents[i]) {
      return failure(file ? contents[i].error() : file.error());
    }
    if (auto written = local.write_file(*file, *contents[i], batch[i].executable); !written) {
      return written;
    }
    fetched.push_back(*file);
  }
  return {};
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

Result<std::vector<std::string>> fetch_files(Host& local, const HostReader& target,
                                             const Mirror& mirror, const std::string& directory,
                                             const std::string& pattern) {
  const FindFiles search{.directory = mirror.counterpart(directory), .pattern = pattern};
  auto files = matching_files(target, search);
  const auto state = files.and_then([&](const auto&) { return read_mirror(target, mirror); });
  if (!state) {
    return failure(state.error());
  }
  const std::string root = mirror.root();
  std::erase_if(*files, [&](const FileInfo& file) {
    const std::string name = path::relative_to(file.path, root);
    return state->is_as_sent(name) || (file.is_link && state->sent.contains(name));
  });
  std::vector<std::string> fetched;
  for (std::span<const FileInfo> rest = *files; !rest.empty();) {
    if (auto copied = copy_batch(local, target, take_fetch_batch(rest), search, directory, fetched);
        !copied) {
      return failure(copied.error());
    }
  }
  return fetched;
}

}  // namespace cuready::remote
