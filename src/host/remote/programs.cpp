#include "host/remote/programs.hpp"

#include <fmt/format.h>

#include "host/folders.hpp"
#include "host/native/neutral_command.hpp"
#include "util/embedded.hpp"
#include "util/fingerprint.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

std::string enter_function(const HostFacts& facts, const Command& command, bool merged) {
  std::string script =
      fmt::format("cr_enter() {{\ncd -P {} 2>/dev/null || return\n",
                  shell_quote(path::join(facts.working_directory, command.directory)));
  for (const auto& [name, value] : command.environment) {
    script += value ? fmt::format("export {}\n", shell_quote(name + "=" + *value))
                    : fmt::format("unset -v {}\n", shell_quote(name));
  }
  return script + (merged ? "exec 2>&1\n}\n" : "}\n");
}

/// From "started STATUS" or "unstarted STATUS". A status above 128 is a signal's if
/// `may_be_signal`.
std::optional<Outcome> outcome_from(std::span<const std::string_view> words, bool may_be_signal) {
  constexpr int highest_signal = 64;
  const auto status = words.size() >= 2 ? parse_integer(words[1]) : std::nullopt;
  if (status && words[0] == "started") {
    const int signal = *status - 128;
    return may_be_signal && signal > 0 && signal <= highest_signal
               ? Outcome{.ending = Ending::signalled, .status = signal}
               : Outcome{.ending = Ending::exited, .status = *status};
  }
  if (status == 126 || status == 127) {
    return Outcome{.ending = Ending::not_started,
                   .status = *status,
                   .err = status == 127 ? "No such file or directory" : "Permission denied"};
  }
  return std::nullopt;
}

/// /proc/uptime counts in hundredths of a second.
std::chrono::milliseconds uptime_of(std::string_view text) {
  return std::chrono::milliseconds(
      10 * parse_integer<std::int64_t>(replace_all(text, ".", "")).value_or(0));
}

}  // namespace

std::string ask_script(const HostFacts& facts, const Command& command, std::size_t name) {
  const auto limit = std::max<std::int64_t>(command.deadline.count(), 1);
  return fmt::format("{}cr_ask {} {}.{:03} {}\n",
                     enter_function(facts, native::neutral_command(command, facts), false), name,
                     limit / 1000, limit % 1000, shell_join(command.words));
}

std::string tell_script(std::size_t name) {
  return fmt::format("cr_tell {} {}\n", name, std::size_t{16} << 20U);
}

std::optional<Outcome> told_outcome(const Command& command, Part out, Part err) {
  const auto words = split_words(err.label);
  auto outcome = words.size() == 4 ? outcome_from(words, true) : std::nullopt;
  if (!outcome || outcome->ending == Ending::not_started) {
    return outcome;
  }
  // timeout(1) ends with one of these, and so may a program.
  const bool may_be_cut = has(std::array{124, 137}, outcome->shell_status());
  const auto elapsed = uptime_of(words[3]) - uptime_of(words[2]) + std::chrono::milliseconds(10);
  if (may_be_cut && elapsed >= command.deadline) {
    outcome = Outcome{.ending = Ending::timed_out};
  }
  outcome->out = std::move(out.bytes);
  outcome->err = std::move(err.bytes);
  return outcome;
}

std::string run_script(const HostFacts& facts, const Command& command, bool merged, bool fed) {
  return fmt::format("{}{}cr_run {}", enter_function(facts, command, merged),
                     fed ? "cr_feed | " : "", shell_join(command.words));
}

std::optional<Outcome> run_outcome(std::string_view label) {
  // Shells do not remark on SIGINT and SIGPIPE, and some not on SIGTERM.
  constexpr std::array<std::string_view, 3> unremarked = {"130", "141", "143"};
  const auto words = split_words(label);
  return outcome_from(words, words.size() > 2 || (words.size() == 2 && has(unremarked, words[1])));
}

Command driver_query_command(const HostFacts& facts, const std::string& scratch,
                             const AskDriver& question) {
  const std::string source(embedded_file("payload/driver_query.c"));
  // Unlike machines may share a home directory.
  const std::string kept =
      fmt::format("{}/payloads/driver-query-{}", folders_of(facts).cache,
                  Fingerprint().add(source).add(facts.cpu).add(facts.kernel).text());
  return {.words = {"sh", "-c", std::string(embedded_file("data/remote/ask_driver.sh")), "sh", kept,
                    scratch, source, std::string(embedded_file("data/remote/ask_driver.py"))},
          .directory = "/",
          .deadline = question.deadline};
}

}  // namespace cuready::remote
