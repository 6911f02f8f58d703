#include "host/remote/batch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/remote/files.hpp"
#include "host/remote/programs.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// The questions that the shell is asked, with absolute paths.
using ShellQuestion = std::variant<ReadFile, StatFile, FindFiles, ListTree, Command, ReadRegistry>;

ShellQuestion for_shell(const Question& question, const HostFacts& facts,
                        const std::string& scratch) {
  return std::visit(Overloaded{
                        [&](const ReadFile& read) -> ShellQuestion {
                          return ReadFile{anchored(facts, read.path),
                                          std::min(read.limit, std::uint64_t{1} << 60U)};
                        },
                        [&](const StatFile& stat) -> ShellQuestion {
                          return StatFile{anchored(facts, stat.path)};
                        },
                        [&](const FindFiles& find) -> ShellQuestion {
                          return FindFiles{path::join(facts.working_directory, find.directory),
                                           find.pattern};
                        },
                        [&](const ListTree& list) -> ShellQuestion {
                          return ListTree{anchored(facts, list.root), list.skipped, list.limit};
                        },
                        [&](const AskDriver& ask) -> ShellQuestion {
                          return driver_query_command(facts, scratch, ask);
                        },
                        [](const auto& other) -> ShellQuestion { return other; },
                    },
                    question);
}

/// The programs run side by side first, and then each question gives its parts in order.
std::string batch_script(std::span<const ShellQuestion> batch, const HostFacts& facts) {
  // More than the cores, because a probe mostly waits.
  const auto width = static_cast<std::size_t>(std::clamp(facts.cores * 4, 8, 64));
  std::string starts;
  std::size_t programs = 0;
  const Overloaded script_for{
      [](const ReadFile& read) { return read_script(read.path, 0, read.limit + 1); },
      [](const StatFile& stat) { return stat_script(stat.path); },
      [](const FindFiles& find) { return find_script(find); },
      [](const ListTree& list) { return list_script(list); },
      [&](const Command& command) {
        starts += ask_script(facts, command, ++programs);
        starts += programs % width == 0 ? "wait\n" : "";
        return tell_script(programs);
      },
      [](const ReadRegistry&) { return std::string(); },
  };
  std::string answers;
  for (const ShellQuestion& question : batch) {
    answers += std::visit(script_for, question);
  }
  return starts + "wait\n" + answers + "cr_describe";
}

std::size_t parts_for(std::span<const ShellQuestion> batch) {
  const Overloaded count{[](const ListTree&) { return 2U; }, [](const Command&) { return 2U; },
                         [](const ReadRegistry&) { return 0U; }, [](const auto&) { return 1U; }};
  std::size_t parts = 0;
  for (const ShellQuestion& question : batch) {
    parts += std::visit(count, question);
  }
  return parts;
}

ReadFile::Answer whole_file(const ReadFile& read, Part part) {
  if (part.bytes.size() > read.limit) {
    return failure(ErrorKind::unreadable, fmt::format("cannot read {}: it is larger than {}",
                                                      read.path, format_bytes(read.limit)));
  }
  return read_answer(read.path, std::move(part));
}

std::vector<Answer> answers_from(std::span<const ShellQuestion> batch, std::span<Part> parts,
                                 Link& link) {
  const NamedFiles named(parts.back());
  auto next = parts.begin();
  const Overloaded answer{
      [&](const ReadFile& read) -> Answer { return whole_file(read, std::move(*next++)); },
      [&](const StatFile& stat) -> Answer { return named.stat_answer(stat.path, *next++); },
      [&](const FindFiles& find) -> Answer { return named.find_answer(find, *next++); },
      [&](const ListTree& list) -> Answer {
        const Part& root = *next++;
        return named.list_answer(list, root, *next++);
      },
      [&](const Command& command) -> Answer {
        Part& out = *next++;
        auto outcome = told_outcome(command, std::move(out), std::move(*next++));
        if (!outcome) {
          link.fail(LinkFault::Kind::disk_full);
        }
        return std::move(outcome).value_or(link_outcome());
      },
      [](const ReadRegistry& key) -> Answer { return absent_key(key); },
  };
  std::vector<Answer> answers;
  for (const ShellQuestion& question : batch) {
    answers.push_back(std::visit(answer, question));
  }
  return answers;
}

std::vector<Answer> failed_answers(std::span<const ShellQuestion> batch) {
  const Overloaded answer{
      [](const Command&) -> Answer { return link_outcome(); },
      []<class Q>(const Q&) -> Answer { return typename Q::Answer(failure(link_error())); }};
  std::vector<Answer> answers;
  for (const ShellQuestion& question : batch) {
    answers.push_back(std::visit(answer, question));
  }
  return answers;
}

}  // namespace

std::vector<Answer> ask_over(Link& link, const HostFacts& facts, const std::string& scratch,
                             std::span<const Question> batch) {
  std::vector<ShellQuestion> questions;
  for (const Question& question : batch) {
    questions.push_back(for_shell(question, facts, scratch));
  }
  const std::size_t expected = parts_for(questions);
  auto reply = expected == 0 ? Reply{.parts = {Part()}}
                             : link.call({.script = batch_script(questions, facts)});
  if (!reply || reply->parts.size() != expected + 1) {
    link.fail(LinkFault::Kind::lost);
    return failed_answers(questions);
  }
  return answers_from(questions, reply->parts, link);
}

std::string anchored(const HostFacts& facts, const std::string& path) {
  return path.empty() || path.starts_with('/') ? path : facts.working_directory + "/" + path;
}

Error link_error() {
  return {.kind = ErrorKind::failed, .message = "the link to the machine has ended"};
}

Outcome link_outcome() {
  return {.ending = Ending::not_started, .status = 126, .err = link_error().message};
}

}  // namespace cuready::remote
