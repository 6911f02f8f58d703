#include "model/target.hpp"

#include <fmt/format.h>

#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

tl::unexpected<Error> bad_address(std::string_view text, std::string_view problem) {
  return failure(ErrorKind::usage, fmt::format("'{}' is not a target: {}", text, problem));
}

/// `text` is the whole address, for messages.
Result<SshAddress> parse_ssh_address(std::string_view login, std::string_view text) {
  // A directory service's user may hold an @ of its own.
  static const Regex form(
      R"((?:(\w[\w.@+-]*)@)?(?:(\w[\w.+-]*)|\[([\da-fA-F]*:[\da-fA-F:.]+(?:%\w+)?)\])(?::(\d+))?)");
  const auto match = form.match(login);
  if (!match) {
    const bool has_password = login.find(':') < login.rfind('@') && contains(login, "@");
    if (has_password) {
      return failure(ErrorKind::usage,
                     "an address cannot hold a password; `cuready target add --copy-key` sets up "
                     "a login that needs none");
    }
    return bad_address(text, "expected [user@]host[:port]");
  }
  SshAddress address{.user = std::string((*match)[1]),
                     .host = std::string((*match)[2].empty() ? (*match)[3] : (*match)[2])};
  if (!(*match)[4].empty()) {
    address.port = parse_integer<std::uint16_t>((*match)[4]).value_or(0);
  }
  if (address.port == 0) {
    return bad_address(text, "a port is a number from 1 to 65535");
  }
  return address;
}

std::string login_text(const SshAddress& address) {
  std::string text = address.user.empty() ? "" : address.user + "@";
  text += contains(address.host, ":") ? "[" + address.host + "]" : address.host;
  return address.port ? fmt::format("{}:{}", text, *address.port) : text;
}

}  // namespace

Result<Target> parse_target_address(std::string_view text) {
  static const Regex form(R"((?:(\w+)://)?([^/]*)(?:/(.*))?)");
  const auto match = form.match(text);
  const std::string scheme = match ? to_lower((*match)[1]) : "";
  if (!match || (!scheme.empty() && scheme != "ssh" && scheme != "slurm")) {
    return bad_address(text, "an address starts with ssh:// or slurm://");
  }
  Target target{.name = std::string(text),
                .kind = scheme == "slurm" ? TargetKind::slurm : TargetKind::ssh,
                .partition = std::string((*match)[3])};
  if (target.kind == TargetKind::ssh && !target.partition.empty()) {
    return bad_address(text, "an SSH address has no path");
  }
  if (!target.partition.empty() && !is_target_name(target.partition)) {
    return bad_address(text, "expected slurm://[login-host]/partition");
  }
  if (target.kind == TargetKind::slurm && (*match)[2].empty()) {
    return target;
  }
  return parse_ssh_address((*match)[2], text).map([&](const SshAddress& login) {
    target.login = login;
    return target;
  });
}

std::string address_of(const Target& target) {
  const std::string login = target.login ? login_text(*target.login) : "";
  return target.kind == TargetKind::ssh ? "ssh://" + login
                                        : fmt::format("slurm://{}/{}", login, target.partition);
}

bool is_target_name(std::string_view text) {
  static const Regex form(R"([A-Za-z\d][\w.-]{0,63})");
  return form.match(text).has_value();
}

}  // namespace cuready
