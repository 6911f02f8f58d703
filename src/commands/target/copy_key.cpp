#include "commands/target/copy_key.hpp"

#include <fmt/format.h>

#include "compat/causes.hpp"
#include "host/complaint.hpp"
#include "host/folders.hpp"
#include "host/home.hpp"
#include "remote/connect.hpp"
#include "util/embedded.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// The private keys that ssh would try, in order, whether or not they exist.
std::vector<std::string> identity_files(const HostFacts& facts, const SshSettings& settings) {
  const std::string home = home_of(facts);
  std::vector<std::string> files;
  for (const auto& [keyword, value] : settings) {
    if (keyword == "identityfile" && value != "none") {
      const bool is_at_home = value.starts_with("~/") || value.starts_with("%d/");
      std::string file = is_at_home ? home + value.substr(value.find('/')) : value;
      file.resize(file.size() - (file.ends_with(".pub") ? 4 : 0));
      files.push_back(absolute_path(facts, file));
    }
  }
  return files;
}

Result<std::string> key_tool_output(Host& local, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "ssh-keygen");
  const Outcome outcome = local.ask(Command{.words = std::move(arguments)});
  if (!outcome.succeeded()) {
    return failure(ErrorKind::failed, "ssh-keygen " + describe_with_complaint(outcome));
  }
  return outcome.out;
}

Result<std::string> make_key(Host& local, Console& console, const std::vector<std::string>& files) {
  if (files.empty()) {
    return failure(ErrorKind::failed, "your SSH configuration lets ssh offer no key file");
  }
  const auto* usual =
      find_first(files, [](const std::string& file) { return file.ends_with("/id_ed25519"); });
  const std::string& file = usual != nullptr ? *usual : files.front();
  console.progress("Making the key " + file + ", with no passphrase");
  return local.make_directories(path::parent(file))
      .and_then(
          [&] { return key_tool_output(local, {"-q", "-t", "ed25519", "-N", "", "-f", file}); })
      .and_then([&](const auto&) { return local.ask(ReadFile{.path = file + ".pub"}); });
}

Result<std::string> public_key(Host& local, Console& console, const SshSettings& settings) {
  const std::vector<std::string> files = identity_files(local.facts(), settings);
  for (const std::string& file : files) {
    if (auto text = local.ask(ReadFile{.path = file + ".pub"})) {
      return text;
    }
    if (local.ask(StatFile{file})) {
      return key_tool_output(local, {"-y", "-P", "", "-f", file});
    }
  }
  return make_key(local, console, files);
}

/// On a connection of its own, which an earlier login cannot stand in for.
Connection log_in_afresh(Host& local, Console& console, const Target& login, Prompts prompts) {
  return transport_to(local, console, login, prompts, Sharing::own)
      .and_then([&](const Transport& transport) {
        return connect_through(transport, local.facts(), console, login);
      });
}

std::optional<Finding> authorise(Host& local, Console& console, const Target& login,
                                 std::string_view key) {
  const Connection machine = log_in_afresh(local, console, login, Prompts::allowed);
  if (!machine) {
    return machine.error();
  }
  const std::string script(embedded_file("data/remote/authorise_key.sh"));
  const Outcome outcome =
      (*machine)->ask(Command{.words = {"sh", "-c", script, "sh", std::string(first_line(key))}});
  if (const auto& fault = (*machine)->fault()) {
    return finding_of(*fault, login);
  }
  if (!outcome.succeeded()) {
    return finding_from({.kind = ErrorKind::failed,
                         .message = fmt::format("cannot add your key on {}: {}", login.name,
                                                first_line(outcome.err))});
  }
  console.progress(fmt::format("Your key is in ~/.ssh/authorized_keys on {}", login.name));
  return std::nullopt;
}

}  // namespace

std::optional<Finding> copy_key(Host& local, Console& console, const Target& target) {
  const Target login{.name = target.name, .login = target.login, .ssh_config = target.ssh_config};
  const auto key = ssh_settings(local, login).and_then([&](const SshSettings& settings) {
    return public_key(local, console, settings);
  });
  if (!key) {
    return finding_from(key.error());
  }
  if (auto problem = authorise(local, console, login, without_bom(*key))) {
    return problem;
  }
  const Connection proof = log_in_afresh(local, console, login, Prompts::never);
  if (proof) {
    return std::nullopt;
  }
  return proof.error().id == "target-login-refused"
             ? make_finding("target-key-not-accepted", {{"target", target.name}},
                            proof.error().evidence)
             : proof.error();
}

}  // namespace cuready::remote
