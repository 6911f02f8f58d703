// What comes back from another machine, and what is stored about one.

#include <algorithm>
#include <span>
#include <tuple>

#include "fuzz/target.hpp"
#include "host/remote/files.hpp"
#include "host/remote/marked_stream.hpp"
#include "host/remote/programs.hpp"
#include "remote/manifest.hpp"
#include "remote/targets.hpp"
#include "util/ignore_rules.hpp"
#include "util/text.hpp"

namespace cuready::fuzz {
namespace {

std::vector<remote::Part> parts_in(std::string_view reply, std::size_t piece_size) {
  std::vector<remote::Part> parts(1);
  remote::MarkedStream stream("<<mark ");
  const auto on_bytes = [&](std::string_view bytes) { parts.back().bytes += bytes; };
  const auto on_mark = [&](std::string_view label) {
    parts.back().label = label;
    parts.emplace_back();
  };
  for (std::size_t offset = 0; offset < reply.size(); offset += piece_size) {
    stream.feed(reply.substr(offset, piece_size), on_bytes, on_mark);
  }
  return parts;
}

/// The first part describes files, and each of the others is read as every kind of answer.
void fuzz_reply(std::string_view reply) {
  const std::vector<remote::Part> parts = parts_in(reply, reply.size());
  const auto are_equal = [](const remote::Part& a, const remote::Part& b) {
    return a.bytes == b.bytes && a.label == b.label;
  };
  require(std::ranges::equal(parts, parts_in(reply, 1 + (reply.size() % 7)), are_equal),
          "a reply means the same in pieces of any size");
  const remote::NamedFiles files(parts.front());
  for (const remote::Part& part : std::span(parts).subspan(1)) {
    std::ignore = files.stat_answer("/p/a", part);
    std::ignore = files.find_answer({"/p", "*"}, part);
    std::ignore = files.list_answer({.root = "/p"}, part, part);
    remote::told_outcome({}, part, part);
    remote::run_outcome(part.label);
  }
}

Inputs replies() {
  const std::string reply =
      "/p|/p/a||/p|/q/a||rwx,d,4096,17.5|/p|rw,f,3,1700000000.123|/p/a||<<mark "
      "ok\n"
      "l/p/a|<<mark ok\nrw,f,3,9.0|b|l|a|<<mark ended 137 10.25 30.50\n";
  return {replace_all(reply, "|", std::string_view("\0", 1))};
}

void fuzz_manifest(std::string_view bytes) {
  const remote::Manifest manifest = remote::parse_manifest(bytes);
  require(remote::parse_manifest(remote::format_manifest(manifest)) == manifest,
          "a manifest reads back as it was written");
  for (const auto& [path, entry] : manifest) {
    require(!path.starts_with('/') && !contains("/" + path + "/", "/../"),
            "a manifest names nothing outside its tree");
  }
}

Inputs manifests() {
  return {remote::format_manifest({{"a b/c", {.executable = true, .size = 7, .contents = "01af"}},
                                   {"d", {.kind = TarKind::link}}})};
}

/// The first line is the path that the others are tried on.
void fuzz_ignore_rules(std::string_view text) {
  const std::string_view path = text.substr(0, text.find('\n'));
  const std::string rules(text.substr(path.size()));
  std::ignore = IgnoreRules(rules).ignores(path, false);
  require(IgnoreRules(rules + "\n*\n").ignores(path, true) == true, "the last pattern decides");
}

Inputs ignore_files() {
  return {"src/a/b1.o\n# c\n*.[!a-c[:digit:]]\n!/src/**/b?.o\nbuild/\n\\#x\\ \n"};
}

void fuzz_target_address(std::string_view text) {
  const auto target = parse_target_address(text).or_else(
      [&](const Error&) { return remote::parse_target(text, "nano.toml"); });
  if (!target) {
    return;
  }
  const auto stored = remote::parse_target(remote::format_target(*target), "nano.toml");
  require(stored && stored->login == target->login && stored->partition == target->partition &&
              stored->srun_options == target->srun_options,
          "a target reads back as it was written");
  const SshAddress login = target->login.value_or(SshAddress());
  for (const std::string& word : {login.user, login.host, target->partition}) {
    require(
        !word.starts_with('-') && word.find_first_of(" \t\n'\"`$;&|<>()*?") == std::string::npos,
        "no part of an address is an option, or means anything to a shell");
  }
}

Inputs target_addresses() {
  return {"me@nano:2222", "ssh://[fe80::1%eth0]:22", "slurm://me@login/gpu",
          "version = 1\naddress = \"slurm:///gpu\"\nsrun_options = [\"--time=5\"]\n"};
}

}  // namespace

Targets remote_targets() {
  return {
      {"remote-reply", fuzz_reply, replies, 1000},
      {"manifest", fuzz_manifest, manifests, 1000},
      {"ignore-rules", fuzz_ignore_rules, ignore_files, 1000},
      {"target", fuzz_target_address, target_addresses, 1000},
  };
}

}  // namespace cuready::fuzz
