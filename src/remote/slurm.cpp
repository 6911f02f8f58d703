#include "remote/slurm.hpp"

#include <fmt/format.h>

#include <memory>

#include "util/embedded.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// Starts each line that cuready has asked Slurm for, to tell it from a login script's.
constexpr std::string_view slurm_line_mark = "cuready|";

/// `words` as they run where Slurm's commands are: here, or on the login host.
Result<Transport> at_cluster(Host& local, const Target& target, std::vector<std::string> words,
                             Prompts prompts, Sharing sharing) {
  if (target.login) {
    return ssh_transport(local, target, words, prompts, sharing);
  }
  return Transport{.command = {.words = std::move(words)}};
}

/// The fields of each marked line that has at least `count` of them.
std::vector<std::vector<std::string_view>> marked_rows(std::string_view text, std::size_t count) {
  std::vector<std::vector<std::string_view>> rows;
  for (const std::string_view line : split_lines(text)) {
    if (const auto mark = line.find(slurm_line_mark); mark != std::string_view::npos) {
      rows.push_back(split(line.substr(mark + slurm_line_mark.size()), '|'));
    }
  }
  std::erase_if(rows, [count](const auto& fields) { return fields.size() < count; });
  return rows;
}

/// " (Priority; expected to start at 2026-05-04T12:00:00)", as far as Slurm knows.
std::string reason_for_waiting(Host& local, const Target& target, std::string_view job) {
  const Outcome answer = ask_cluster(local, target,
                                     {"squeue", "--noheader", fmt::format("--jobs={}", job),
                                      fmt::format("--format={}%r|%S", slurm_line_mark)});
  std::vector<std::string> parts;
  for (const auto& row : marked_rows(answer.out, 2)) {
    if (row[0] != "None") {
      parts.emplace_back(row[0]);
    }
    if (row[1] != "N/A") {
      parts.push_back(fmt::format("expected to start at {}", row[1]));
    }
  }
  return parts.empty() ? "" : fmt::format(" ({})", join(parts, "; "));
}

/// Turns what srun says while it waits into progress.
OutputSink queue_reporter(Host& local, Console& console, const Target& target) {
  return [&local, &console, target, pending = std::make_shared<std::string>()](auto bytes) {
    static const Regex queued(R"(job (\d+) queued and waiting)");
    static const Regex started(R"(job (\d+) has been allocated)");
    *pending += bytes;
    const std::string lines = pending->substr(0, pending->rfind('\n') + 1);
    pending->erase(0, lines.size());
    const auto start = started.search(lines);
    if (const auto job = queued.search(lines); job && !start) {
      console.progress(fmt::format("Job {} is waiting in the queue of {}{}. Ctrl-C cancels it.",
                                   (*job)[1], target.name,
                                   reason_for_waiting(local, target, (*job)[1])));
    }
    if (start) {
      console.progress(fmt::format("Job {} has started", (*start)[1]));
    }
  };
}

std::string relay_script() {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(embedded_file("data/remote/queue.sh"))) {
    if (!line.starts_with('#')) {
      lines.emplace_back(line);
    }
  }
  return join(lines, " ");
}

std::vector<std::string> srun_words(const Target& target) {
  // Without --unbuffered, a program's prompt would be held back until its line ends.
  std::vector<std::string> words = {"srun", "--job-name=cuready", "--nodes=1", "--ntasks=1",
                                    "--unbuffered"};
  if (!target.partition.empty()) {
    words.push_back("--partition=" + target.partition);
  }
  append(words, target.srun_options);
  // By its path, since --export=NONE leaves no PATH to find it on.
  words.emplace_back("/bin/sh");
  if (target.login) {
    words.insert(words.begin(), {"sh", "-c", relay_script(), "cuready"});
  }
  return words;
}

/// From sinfo's state, such as "idle", "drained" or "mixed*", and its reason.
std::string node_trouble(std::string_view state, std::string_view reason) {
  static const Regex unusable(R"(\*|^(?:down|drain|fail|future|inval|maint|unknown))");
  if (!unusable.search(state)) {
    return "";
  }
  const std::string name = replace_all(state, "*", ", not responding");
  return reason.empty() || reason == "none" ? name : fmt::format("{}: {}", name, reason);
}

}  // namespace

Outcome ask_cluster(Host& local, const Target& target, std::vector<std::string> words) {
  auto transport = at_cluster(local, target, std::move(words), Prompts::never, Sharing::shared);
  if (!transport) {
    return {.ending = Ending::not_started, .status = 127, .err = transport.error().message};
  }
  transport->command.deadline = std::chrono::seconds(30);
  return local.ask(transport->command);
}

Result<void> check_srun_options(std::span<const std::string> options) {
  static const Regex streams(
      R"(--(?:pty|label|output|input|error|multi-prog)(?:=.*)?|-l|-[oie].*)");
  static const Regex count(R"((?:--(?:nodes|ntasks|ntasks-per-node)(?:=|$)|-[nN])(.*))");
  for (std::size_t index = 0; index < options.size(); ++index) {
    const std::string& option = options[index];
    if (contains(option, "\n")) {
      return failure(ErrorKind::usage, "an option for srun cannot hold a line break");
    }
    if (streams.match(option)) {
      return failure(
          ErrorKind::usage,
          fmt::format("srun's {} would cut cuready off from the job's input or output", option));
    }
    const auto counted_by = count.match(option);
    const std::string_view next =
        index + 1 < options.size() ? options[index + 1] : std::string_view();
    if (counted_by && ((*counted_by)[1].empty() ? next : (*counted_by)[1]) != "1") {
      return failure(ErrorKind::usage,
                     fmt::format("cuready runs one task on one node, so srun's {} can only be 1; "
                                 "ask for more cores with --cpus-per-task",
                                 option));
    }
  }
  return {};
}

Result<Transport> slurm_transport(Host& local, Console& console, const Target& target,
                                  Prompts prompts, Sharing sharing) {
  return check_srun_options(target.srun_options)
      .and_then([&] { return at_cluster(local, target, srun_words(target), prompts, sharing); })
      .map([&](Transport transport) {
        transport.patience.reset();
        transport.on_notice = queue_reporter(local, console, target);
        return transport;
      });
}

tl::expected<std::vector<SlurmNode>, LinkFault> partition_nodes(Host& local, const Target& target) {
  const Outcome answer = ask_cluster(local, target,
                                     {"sinfo", "--noheader", "--Node", "--all",
                                      fmt::format("--format={}%P|%N|%T|%E", slurm_line_mark)});
  if (!answer.succeeded()) {
    const bool was_started = answer.ending != Ending::not_started;
    return tl::make_unexpected(
        LinkFault{.kind = was_started ? LinkFault::Kind::refused : LinkFault::Kind::not_started,
                  .status = answer.shell_status(),
                  .log = answer.err});
  }
  std::vector<SlurmNode> nodes;
  for (const auto& row : marked_rows(answer.out, 4)) {
    // A star marks the default partition.
    if (target.partition.empty() ? row[0].ends_with('*')
                                 : replace_all(row[0], "*", "") == target.partition) {
      nodes.push_back({.name = std::string(row[1]), .trouble = node_trouble(row[2], row[3])});
    }
  }
  return nodes;
}

}  // namespace cuready::remote
