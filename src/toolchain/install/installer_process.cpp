#include "toolchain/install/installer_process.hpp"

#include <fmt/format.h>

#include "compat/causes.hpp"
#include "host/conventions.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// Without the escape sequences with which package managers colour and redraw.
std::string plain_installer_line(std::string_view line) {
  static const Regex escape(R"(\x1b\[[0-9;?]*[A-Za-z])");
  return std::string(trim(escape.replace_all(line, "")));
}

class InstallerProgress {
 public:
  explicit InstallerProgress(Console& console)
      : console_(&console), is_terminal_(console.is_terminal(Channel::err)) {}

  void take(std::string_view bytes) {
    output_ += bytes;
    for (std::size_t end = 0; (end = output_.find_first_of("\r\n", shown_)) != std::string::npos;) {
      show(plain_installer_line(std::string_view(output_).substr(shown_, end - shown_)));
      shown_ = end + 1;
    }
  }

  /// All that was taken.
  std::string finish() {
    if (is_terminal_) {
      console_->write(Channel::err, erase_line);
    }
    return std::move(output_);
  }

 private:
  static constexpr std::string_view erase_line = "\r\x1b[K";

  void show(const std::string& line) {
    static const Regex milestone(
        R"(^(Linking|Downloading|Installing|Get:\d+|\w+ transaction:) |B/s(?! eta))");
    constexpr int width = 76;
    if (is_terminal_ && !line.empty()) {
      console_->write(Channel::err, fmt::format("{}  {:.{}}", erase_line, printable(line), width));
    } else if (milestone.search(line)) {
      console_->progress("  " + line);
    }
  }

  Console* console_;
  bool is_terminal_;
  std::string output_;
  std::size_t shown_ = 0;
};

std::vector<std::string> last_installer_lines(std::string_view output) {
  static const Regex boilerplate(R"(^(If you |Please try |https://github))");
  constexpr std::size_t count = 8;
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(output)) {
    if (std::string plain = plain_installer_line(line);
        !plain.empty() && !boilerplate.search(plain)) {
      lines.push_back(std::move(plain));
    }
  }
  if (lines.size() > count) {
    lines.erase(lines.begin(), lines.end() - count);
  }
  return lines;
}

}  // namespace

std::optional<std::string> first_on_path(const HostReader& host,
                                         std::span<const char* const> names) {
  std::vector<StatFile> candidates;
  for (const char* name : names) {
    for (const std::string& directory : path_list_variable(host.facts(), "PATH")) {
      candidates.push_back({path::join(directory, program_file(host.facts(), name))});
    }
  }
  for (const Result<FileInfo>& file : host.ask_each(candidates)) {
    if (file && file->kind == FileKind::regular && file->executable) {
      return file->path;
    }
  }
  return std::nullopt;
}

Attempt<void> run_installer(Host& host, Console& console, const Command& command,
                            std::string_view name) {
  InstallerProgress progress(console);
  Outcome outcome = host.run(
      command, {.out = [&](std::string_view bytes) { progress.take(bytes); }, .merged = true});
  outcome.out = progress.finish();
  if (!outcome.succeeded()) {
    return tl::unexpected(installer_failure(name, outcome));
  }
  return {};
}

bool tells_of_lost_network(std::string_view output) {
  static const Regex signs(
      "could(n't| not) (resolve|connect)|failed to (connect|establish)|name resolution|"
      "connection ?(refused|reset|error|broken|aborted)|network is unreachable|timed out|"
      "timeout was reached|proxy ?error|ssl ?error|certificate|download error|"
      "(conda)?http ?error|transfer finalized, status: [45]|not loaded|could not fetch url",
      Regex::Case::ignored);
  return signs.search(output).has_value();
}

Finding installer_failure(std::string_view name, const Outcome& outcome) {
  static const Regex full_disk("no space left|quota exceeded|write failed", Regex::Case::ignored);
  const std::string output = outcome.out + "\n" + outcome.err;
  CauseValues values = {{"installer", std::string(name)}, {"ending", outcome.describe()}};
  if (full_disk.search(output)) {
    values["disk"] = "the disk is full";
  } else if (tells_of_lost_network(output)) {
    values["network"] = "it could not reach its server";
  }
  return make_finding("install-failed", values, last_installer_lines(output));
}

Attempt<void> as_attempt(const Result<void>& result) {
  return result.map_error(finding_from);
}

}  // namespace cuready
