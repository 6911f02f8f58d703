#include "host/remote/shell_host.hpp"

#include <fmt/format.h>

#include <set>

#include "host/remote/batch.hpp"
#include "host/remote/changes.hpp"
#include "host/remote/distant_file.hpp"
#include "host/remote/link.hpp"
#include "host/remote/programs.hpp"
#include "util/path.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// The parts of cr_greet.
enum Greeting : std::uint8_t { system_part, directory_part, scratch_part, variables_part, parts };

HostFacts facts_from(const Reply& greeting) {
  auto words = split_words(greeting.parts[system_part].bytes);
  words.resize(5);
  const std::string& directory = greeting.parts[directory_part].bytes;
  HostFacts facts{.cpu = std::string(words[2]),
                  .kernel = std::string(words[1]),
                  .cores = std::max(1, parse_integer(words[3]).value_or(1)),
                  .user = std::string(words[4]),
                  .host_name = std::string(words[0]),
                  .working_directory = directory.substr(0, directory.rfind('\n'))};
  for (const std::string_view assignment : split(greeting.parts[variables_part].bytes, '\0')) {
    if (const auto equals = assignment.find('='); equals != std::string_view::npos) {
      facts.environment.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
    }
  }
  return facts;
}

class LinkedHost final : public ShellHost {
 public:
  LinkedHost(std::unique_ptr<Link> link, Console& console)
      : link_(std::move(link)),
        console_(&console),
        facts_(facts_from(link_->greeting())),
        scratch_(link_->greeting().parts[scratch_part].bytes) {}

  [[nodiscard]] const std::optional<LinkFault>& fault() const override { return link_->fault(); }
  [[nodiscard]] int round_trips() const override { return link_->round_trips(); }
  [[nodiscard]] std::string_view recent_output() const override { return recent_output_; }
  [[nodiscard]] const HostFacts& facts() const override { return facts_; }
  void change_directory(std::string directory) override {
    facts_.working_directory = std::move(directory);
  }

  [[nodiscard]] std::vector<Answer> ask_all(std::span<const Question> batch) const override {
    std::vector<Answer> answers = ask_over(*link_, facts_, scratch_, batch);
    for (const Answer& answer : answers) {
      if (const auto* outcome = std::get_if<Outcome>(&answer);
          outcome != nullptr && !outcome->succeeded()) {
        remember(outcome->err + "\n");
      }
    }
    return answers;
  }
  [[nodiscard]] Result<std::unique_ptr<ByteStream>> open_stream(
      const std::string& path) const override {
    return open_distant_stream(*link_, anchored(facts_, path));
  }
  [[nodiscard]] Result<std::unique_ptr<SeekableBytes>> open_seekable(
      const std::string& path) const override {
    return open_distant_file(*link_, anchored(facts_, path));
  }

  Outcome run(const Command& command, const Streams& streams) override {
    const Streams attached{.out = remembering(streams.out, Channel::out),
                           .err = remembering(streams.err, Channel::err),
                           .input = streams.input};
    const bool meets_terminal = !streams.out && console_->is_terminal(Channel::out);
    return outcome_of({.script = (meets_terminal ? "cr_buffer_lines\n" : "") +
                                 run_script(facts_, command, streams.merged, streams.input),
                       .attached = &attached});
  }
  Outcome run_fed(const Command& command, ByteStream& input) override {
    return outcome_of({.script = run_script(facts_, command, false, true), .input = &input});
  }

  Result<void> write_file(const std::string& path, std::string_view bytes,
                          bool executable) override {
    StringStream input{std::string(bytes)};
    const std::string script =
        fmt::format("cr_write {} {} {}", quoted(path), bytes.size(), executable ? "+x" : "+r");
    return change(Request{.script = "cr_feed | { cr_change " + script + "; cr_mark_both end; }",
                          .input = &input},
                  "write", path)
        .map([](const auto&) {});
  }
  Result<void> make_directories(const std::string& path) override {
    return path.empty() ? Result<void>()
                        : change("mkdir -p " + quoted(path), "create the directory", path);
  }
  Result<std::string> make_unique_directory(const std::string& prefix) override {
    return change(Request{.script = "cr_change cr_make_unique " + quoted(prefix)},
                  "create a directory in", path::parent(prefix))
        .map([](const std::string& line) { return line.substr(0, line.rfind('\n')); });
  }
  Result<void> make_link(const std::string& path, const std::string& target) override {
    return change(fmt::format("ln -sT -- {} {}", shell_quote(target), quoted(path)),
                  "create the link", path);
  }
  Result<void> rename(const std::string& from, const std::string& to) override {
    return change(fmt::format("mv -fT {} {}", quoted(from), quoted(to)), "rename " + from + " to",
                  to);
  }
  Result<void> remove(const std::string& path) override {
    return change("cr_remove " + quoted(path), "remove", path);
  }
  Result<void> remove_tree(const std::string& path) override {
    return change("rm -rf " + quoted(path), "remove", path);
  }

  Result<std::unique_ptr<FileLock>> lock(const std::string& path, Waiting waiting) override {
    return lock_over(*link_, free_descriptors_, anchored(facts_, path), waiting);
  }

 private:
  [[nodiscard]] std::string quoted(const std::string& path) const {
    return shell_quote(anchored(facts_, path));
  }

  void remember(std::string_view bytes) const {
    constexpr std::size_t least_kept = 128U << 10U;
    recent_output_ += bytes;
    if (recent_output_.size() > 2 * least_kept) {
      recent_output_.erase(0, recent_output_.size() - least_kept);
    }
  }

  /// Without a `sink`, output goes to the console's `channel`.
  [[nodiscard]] OutputSink remembering(const OutputSink& sink, Channel channel) const {
    return [this, &sink, channel](std::string_view bytes) {
      remember(bytes);
      if (sink) {
        sink(bytes);
      } else {
        console_->write(channel, bytes);
      }
    };
  }

  Outcome outcome_of(const Request& request) {
    auto reply = link_->call(request);
    auto outcome =
        reply && !reply->parts.empty() ? run_outcome(reply->parts.back().label) : std::nullopt;
    if (!outcome) {
      link_->fail(LinkFault::Kind::disk_full);
      return link_outcome();
    }
    outcome->out = std::move(reply->parts.back().bytes);
    outcome->err += reply->err;
    remember(reply->err);
    return std::move(*outcome);
  }

  Result<std::string> change(const Request& request, std::string_view action,
                             std::string_view path) {
    auto reply = link_->call(request);
    if (!reply || reply->parts.empty()) {
      return failure(link_error());
    }
    auto result = change_result(std::move(reply->parts.front()), action, path);
    if (!result) {
      remember(result.error().message + "\n");
    }
    return result;
  }
  Result<void> change(const std::string& words, std::string_view action, std::string_view path) {
    return change(Request{.script = "cr_change " + words}, action, path).map([](const auto&) {});
  }

  std::unique_ptr<Link> link_;
  Console* console_;
  HostFacts facts_;
  std::string scratch_;
  mutable std::string recent_output_;
  std::set<int> free_descriptors_ = {5, 6, 7, 8, 9};
};

}  // namespace

tl::expected<std::unique_ptr<ShellHost>, LinkFault> open_shell_host(const Transport& transport,
                                                                    const Environment& local,
                                                                    Console& console) {
  auto link = std::make_unique<Link>(transport, local);
  if (link->greeting().parts.size() != Greeting::parts) {
    link->fail(LinkFault::Kind::refused);
  }
  if (link->fault()) {
    return tl::unexpected(*link->fault());
  }
  return std::make_unique<LinkedHost>(std::move(link), console);
}

}  // namespace cuready::remote
