#include "verification/tree_copy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::verification {
namespace {

Result<void> run_copier(Host& host, std::vector<std::string> words) {
  const Outcome outcome = host.ask(
      Command{.words = std::move(words), .directory = "/", .deadline = std::chrono::hours(1)});
  if (!outcome.succeeded()) {
    return failure(ErrorKind::failed,
                   fmt::format("the project could not be copied: {}", first_line(outcome.err)));
  }
  return {};
}

/// GNU tar keeps dates, modes and empty folders, and costs a distant machine one command.
Result<void> copy_with_tar(Host& host, const CopyPlan& plan, const std::string& copy) {
  std::vector<std::string> words = {
      "sh",
      "-c",
      R"(tar -c -f - --format=posix --ignore-failed-read "$@" | tar -x -p -f - -C "$0")",
      copy,
      "--exclude=.git",
      "--anchored",
      "--no-wildcards"};
  std::vector<std::string> left_out = plan.environments;
  append(left_out, plan.left_out);
  std::vector<std::string> members;
  for (const std::string& path : plan.paths) {
    // The dot has tar enter a folder that is reached by a link.
    const bool is_file =
        find_first(plan.files, [&](const auto& one) { return one.path == path; }) != nullptr;
    members.push_back("." + path + (is_file ? "" : "/."));
    for (const std::string& folder : left_out) {
      if (path::is_within(folder, path)) {
        words.push_back(
            fmt::format("--exclude={}/{}", members.back(), path::relative_to(folder, path)));
      }
    }
  }
  append(words, std::move(members));
  return run_copier(host, std::move(words));
}

Result<void> copy_one_file(Host& host, const FileInfo& file, const std::string& to) {
  if (file.kind != FileKind::regular) {
    return {};
  }
  return host.ask(ReadFile{file.path, file.size}).and_then([&](const std::string& bytes) {
    return host.write_file(to, bytes);
  });
}

Result<void> keep_links_inside(Host& host, const CopyPlan& plan, const std::string& copy) {
  Result<void> done;
  for (const FileInfo& file : plan.files) {
    if (!file.is_link) {
      continue;
    }
    const bool is_copied = std::ranges::any_of(
        plan.paths, [&](const auto& one) { return path::is_within(file.real_path, one); });
    const std::string link = in_copy(copy, file.path);
    const std::string target =
        is_copied ? path_between(path::parent(file.path), file.real_path) : file.real_path;
    done = done.and_then([&] { return host.remove(link); }).and_then([&] {
      return host.make_link(link, target);
    });
  }
  for (const std::string& environment : plan.environments) {
    done = done.and_then([&] { return host.make_link(in_copy(copy, environment), environment); });
  }
  return done;
}

}  // namespace

std::string in_copy(const std::string& copy, std::string_view path) {
  return path.starts_with('/') ? copy + std::string(path) : copy + "/" + replace_all(path, ":", "");
}

std::vector<std::string> words_in_copy(const std::string& copy, const CopyPlan& plan,
                                       const std::string& root, std::vector<std::string> words) {
  constexpr std::string_view separators = " \t\r\n=,<>|;&'\"()";
  std::vector<std::string> redirected = plan.redirected;
  redirected.push_back(root);
  for (std::string& word : words) {
    for (std::size_t at = 0; at < word.size(); ++at) {
      const std::string* named = find_first(redirected, [&](const std::string& one) {
        return std::string_view(word).substr(at).starts_with(one) &&
               (at + one.size() == word.size() || word[at + one.size()] == '/' ||
                contains(separators, word.substr(at + one.size(), 1)));
      });
      const std::string_view rest = std::string_view(word).substr(at);
      if (named != nullptr && (at == 0 || contains(separators, word.substr(at - 1, 1))) &&
          std::ranges::none_of(plan.left_out,
                               [&](const auto& one) { return rest.starts_with(one + "/"); })) {
        const std::string moved = in_copy(copy, *named);
        word.replace(at, named->size(), moved);
        at += moved.size() - 1;
      }
    }
  }
  return words;
}

Result<void> make_copy(Host& host, const CopyPlan& plan, const std::string& copy) {
  Result<void> done = host.make_directories(copy);
  if (host.facts().is_windows) {
    for (const FileInfo& file : plan.files) {
      done = done.and_then([&] { return copy_one_file(host, file, in_copy(copy, file.path)); });
    }
  } else {
    done = done.and_then([&] { return copy_with_tar(host, plan, copy); }).and_then([&] {
      return keep_links_inside(host, plan, copy);
    });
  }
  for (const std::string& folder : plan.folders) {
    done = done.and_then([&] { return host.make_directories(in_copy(copy, folder)); });
  }
  return done;
}

Result<void> duplicate_copy(Host& host, const std::string& from, const std::string& to) {
  Result<void> done = host.remove_tree(to);
  if (!host.facts().is_windows) {
    return done.and_then(
        [&] { return run_copier(host, {"cp", "-a", "--reflink=auto", from, to}); });
  }
  return host.ask(ListTree{.root = from}).and_then([&](const std::vector<FileInfo>& files) {
    for (const FileInfo& file : files) {
      done = done.and_then([&] {
        return copy_one_file(host, file, path::join(to, path::relative_to(file.path, from)));
      });
    }
    return done;
  });
}

}  // namespace cuready::verification
