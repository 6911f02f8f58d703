#include "remote/faults.hpp"

#include "compat/causes.hpp"
#include "host/folders.hpp"
#include "host/remote/full_disk.hpp"
#include "host/remote/ssh.hpp"
#include "remote/slurm.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// ssh's status for a failure of its own.
constexpr int ssh_failure = 255;

CauseValues values_for(const Target& target) {
  return {{"target", target.name},
          {"ssh", target.login ? shell_join(ssh_login_words(target)) : ""}};
}

std::vector<std::string> last_of(std::vector<std::string> lines) {
  constexpr std::ptrdiff_t most = 3;
  lines.erase(lines.begin(), lines.end() - std::min(most, std::ssize(lines)));
  return lines;
}

/// The last few lines of `log` in which `pattern` is found. A banner may come before them.
std::vector<std::string> lines_with(const Regex& pattern, std::string_view log) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(log)) {
    if (pattern.search(line)) {
      lines.emplace_back(trim(line).substr(0, 300));
    }
  }
  return last_of(std::move(lines));
}

const Regex& broken_connection() {
  static const Regex words(
      R"(^ssh: |^(?:kex|ssh)_exchange_identification: |^Connection (?:closed|reset|timed out))"
      R"(|^Connection to \S+ (?:port \d+ timed out|closed)|^Timeout, server |^client_loop: )"
      R"(|^channel \d+: open failed|^Unable to negotiate )");
  return words;
}

Finding changed_key_finding(std::string_view log, CauseValues values) {
  static const Regex host(R"(ost key for (\S+) has changed)");
  static const Regex file(R"(^Offending .*key in (.+):\d+\s*$)");
  static const Regex telling(R"(^SHA256:|^Offending )");
  const auto named = host.search(log);
  const auto listed = file.search(log);
  values["host"] = named ? (*named)[1] : "";
  values["file"] = listed ? (*listed)[1] : "";
  return make_finding("target-host-key-changed", values, lines_with(telling, log));
}

/// Nothing if ssh's words name no known cause.
std::optional<Finding> ssh_refusal(std::string_view log, const Target& target) {
  static const Regex login(R"(Permission denied \(|Too many authentication failures)");
  CauseValues values = values_for(target);
  if (contains(log, "HOST IDENTIFICATION HAS CHANGED") || contains(log, "REVOKED HOST KEY")) {
    return changed_key_finding(log, values);
  }
  if (contains(log, "Host key verification failed")) {
    return make_finding("target-host-key-unknown", values);
  }
  if (auto lines = lines_with(login, log); !lines.empty()) {
    values["name"] = is_target_name(target.name) ? target.name : "NAME";
    values["address"] =
        shell_quote(address_of(target)) +
        (target.ssh_config.empty() ? "" : " --ssh-config " + shell_quote(target.ssh_config));
    return make_finding("target-login-refused", values, std::move(lines));
  }
  if (auto lines = lines_with(broken_connection(), log); !lines.empty()) {
    values["unresolved"] = contains(log, "Could not resolve hostname") ? "yes" : "";
    return make_finding("target-unreachable", values, std::move(lines));
  }
  return std::nullopt;
}

Finding shell_finding(const LinkFault& fault, const Target& target, std::string what) {
  static const Regex not_blank(R"(\S)");
  CauseValues values = values_for(target);
  values["what"] = std::move(what);
  return make_finding("target-shell-failed", values, lines_with(not_blank, fault.log));
}

/// `cache` is cuready's cache folder there, or "" if that is not known.
Finding full_disk_finding(const Target& target, const std::string& cache,
                          std::vector<std::string> evidence) {
  CauseValues values = values_for(target);
  values["cache"] = cache;
  return make_finding("target-disk-full", values, std::move(evidence));
}

}  // namespace

Finding finding_of(const LinkFault& fault, const Target& target) {
  if (target.kind == TargetKind::slurm) {
    if (auto finding = slurm_finding_of(fault, target)) {
      return std::move(*finding);
    }
  }
  switch (fault.kind) {
    case LinkFault::Kind::not_started:
      return finding_from({.kind = ErrorKind::failed, .message = fault.log});
    case LinkFault::Kind::refused: {
      auto known = fault.status == ssh_failure ? ssh_refusal(fault.log, target) : std::nullopt;
      return known ? std::move(*known)
                   : shell_finding(fault, target,
                                   "ended with status " + std::to_string(fault.status));
    }
    case LinkFault::Kind::silent:
      return shell_finding(fault, target, "gave no answer in time");
    case LinkFault::Kind::lacks_tool:
      return make_finding("target-lacks-utility", {{"target", target.name}, {"tool", fault.log}});
    case LinkFault::Kind::disk_full:
      return full_disk_finding(target, "", {"its temporary folder cannot be written"});
    case LinkFault::Kind::lost:
    case LinkFault::Kind::abandoned:
      break;
  }
  return make_finding("target-link-lost", values_for(target),
                      lines_with(broken_connection(), fault.log));
}

std::optional<Finding> find_full_disk(const ShellHost& machine, const Target& target) {
  constexpr std::size_t longest_line = 300;
  const auto lines = split_lines(machine.recent_output());
  const std::string_view* line = find_first(lines, tells_of_full_disk);
  if (line == nullptr) {
    return std::nullopt;
  }
  const std::string end(line->substr(line->size() - std::min(line->size(), longest_line)));
  return full_disk_finding(target, folders_of(machine.facts()).cache, {end});
}

void settle_link(const ShellHost& machine, const Target& target) {
  if (target.kind == TargetKind::slurm) {
    static_cast<void>(machine.ask(Command{.words = {"sleep", "0.3"}}));
  }
}

}  // namespace cuready::remote
