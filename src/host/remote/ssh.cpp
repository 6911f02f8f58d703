#include "host/remote/ssh.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/folders.hpp"
#include "util/fingerprint.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

constexpr int default_connect_seconds = 10;
constexpr int alive_seconds = 5;
/// For a person to type a password, or to compare a fingerprint.
constexpr auto prompt_patience = std::chrono::minutes(2);

std::string ssh_setting(const SshSettings& settings, std::string_view keyword) {
  const auto found = settings.find(keyword);
  return found == settings.end() ? "" : found->second;
}

/// ssh with `options`, up to the host.
std::vector<std::string> ssh_words(const Target& target, std::vector<std::string> options) {
  std::vector<std::string> words = ssh_login_words(target);
  words.pop_back();
  append(words, std::move(options));
  append(words, {"--", target.login->host});
  return words;
}

/// Sockets cannot be made on every network file system, so the runtime folder is tried first.
std::vector<std::string> socket_directories(const HostFacts& facts) {
  std::vector<std::string> directories = {folders_of(facts).cache + "/ssh"};
  const std::string runtime = variable(facts.environment, "XDG_RUNTIME_DIR");
  if (path::is_absolute(runtime)) {
    const bool has_own_home = !variable(facts.environment, "CUREADY_HOME").empty();
    directories.insert(has_own_home ? directories.end() : directories.begin(),
                       path::join(runtime, "cuready"));
  }
  return directories;
}

/// Named after all the settings, so that a change to one of them makes a new connection.
std::optional<std::string> control_socket(Host& local, const SshSettings& settings) {
  // A socket's path has room for 107 bytes, and ssh first binds one that is 17 longer.
  constexpr std::size_t longest = 90;
  Fingerprint name;
  for (const auto& [keyword, value] : settings) {
    name.add(keyword).add(value);
  }
  for (const std::string& directory : socket_directories(local.facts())) {
    std::string socket = path::join(directory, name.text());
    // ssh would expand these two.
    const bool is_literal = socket.find_first_of("%$") == std::string::npos;
    if (socket.size() <= longest && is_literal && local.make_directories(directory)) {
      return socket;
    }
  }
  return std::nullopt;
}

std::vector<std::string> sharing_options(Host& local, const SshSettings& settings,
                                         Sharing sharing) {
  if (local.facts().is_windows) {
    return {};  // Its OpenSSH cannot share a connection.
  }
  if (sharing == Sharing::own) {
    return {"-S", "none"};
  }
  const auto socket =
      settings.contains("controlpath") ? std::nullopt : control_socket(local, settings);
  if (!socket) {
    return {};
  }
  return {"-S", *socket, "-oControlMaster=auto", "-oControlPersist=300"};
}

/// What turns off the parts of a configuration that are meant for a person's session.
std::vector<std::string> session_options(const SshSettings& settings, Prompts prompts) {
  std::vector<std::string> options = {"-T", "-x", "-oClearAllForwardings=yes",
                                      "-oPermitLocalCommand=no", "-oLogLevel=INFO"};
  // An ssh before 7.6 would reject this keyword.
  if (settings.contains("remotecommand")) {
    options.emplace_back("-oRemoteCommand=none");
  }
  if (ssh_setting(settings, "stricthostkeychecking") == "false") {
    options.emplace_back("-oStrictHostKeyChecking=ask");
  }
  if (prompts == Prompts::never) {
    options.emplace_back("-oBatchMode=yes");
  }
  const int alive = parse_integer(ssh_setting(settings, "serveraliveinterval")).value_or(0);
  if (alive <= 0 || alive > alive_seconds) {
    append(options,
           {fmt::format("-oServerAliveInterval={}", alive_seconds), "-oServerAliveCountMax=4"});
  }
  return options;
}

}  // namespace

std::vector<std::string> ssh_login_words(const Target& target) {
  std::vector<std::string> words = {"ssh"};
  if (!target.ssh_config.empty()) {
    append(words, {"-F", target.ssh_config});
  }
  if (target.login->port) {
    append(words, {"-p", std::to_string(*target.login->port)});
  }
  if (!target.login->user.empty()) {
    append(words, {"-l", target.login->user});
  }
  words.push_back(target.login->host);
  return words;
}

Result<SshSettings> ssh_settings(const HostReader& local, const Target& target) {
  const Outcome answer = local.ask(Command{.words = ssh_words(target, {"-G", "-T"})});
  if (answer.ending == Ending::not_started) {
    return failure(ErrorKind::absent, "ssh " + answer.describe());
  }
  if (!answer.succeeded()) {
    const std::string_view reason = first_line(answer.err);
    return failure(ErrorKind::unrecognised,
                   fmt::format("ssh rejects its configuration: {}",
                               reason.empty() ? "it " + answer.describe() : std::string(reason)));
  }
  SshSettings settings;
  for (const std::string_view line : split_lines(answer.out)) {
    const std::string_view keyword = line.substr(0, line.find(' '));
    settings.emplace(to_lower(keyword), trim(line.substr(keyword.size())));
  }
  return settings;
}

Result<Transport> ssh_transport(Host& local, const Target& target,
                                std::span<const std::string> words, Prompts prompts,
                                Sharing sharing) {
  const auto settings = ssh_settings(local, target);
  if (!settings) {
    return failure(settings.error());
  }
  const int configured = parse_integer(ssh_setting(*settings, "connecttimeout")).value_or(0);
  const std::chrono::seconds connecting(configured > 0 ? configured : default_connect_seconds);
  std::vector<std::string> options = session_options(*settings, prompts);
  options.push_back(fmt::format("-oConnectTimeout={}", connecting.count()));
  append(options, sharing_options(local, *settings, sharing));

  // The login shell parses this line, whatever kind it is.
  std::string line = "exec";
  for (const std::string& word : words) {
    line += " " + login_shell_quote(word);
  }
  Transport transport{.command = {.words = ssh_words(target, std::move(options))},
                      .prompts = prompts,
                      .patience = 3 * connecting};
  transport.command.words.push_back(std::move(line));
  if (prompts == Prompts::allowed) {
    *transport.patience += prompt_patience;
  }
  return transport;
}

std::string login_shell_quote(std::string_view word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) {
    return std::string(word);
  }
  // Between single quotes fish still reads a backslash, and csh an exclamation mark.
  std::string quoted = "'";
  for (const char letter : word) {
    const bool is_special = letter == '\'' || letter == '\\' || letter == '!';
    quoted += is_special ? fmt::format("'\\{}'", letter) : std::string(1, letter);
  }
  return quoted + "'";
}

}  // namespace cuready::remote
