#include "build/watched_runner.hpp"

#include "build/explain_log.hpp"

namespace cuready::build {

Outcome WatchedRunner::run(const Command& command, const Watching& watching) {
  scanner_.emplace();
  std::string pending_out;
  std::string pending_err;
  const auto sink = [this](Channel channel, std::string& pending) -> OutputSink {
    return [this, channel, &pending](std::string_view bytes) {
      console_->write(channel, bytes);
      feed_whole_lines(pending, bytes);
    };
  };
  Outcome outcome =
      host_->run(command, {.out = watching.reads_out ? sink(watching.out, pending_out) : nullptr,
                           .err = sink(Channel::err, pending_err),
                           .merged = watching.out == Channel::err,
                           .input = watching.passes_input});
  scanner_->feed(pending_out + "\n" + pending_err);
  return outcome;
}

/// Two streams share the scanner, and must not cut into each other's lines.
void WatchedRunner::feed_whole_lines(std::string& pending, std::string_view bytes) {
  constexpr std::size_t longest_held_line = 1U << 16U;
  pending += bytes;
  const std::size_t whole =
      pending.size() > longest_held_line ? pending.size() : pending.rfind('\n') + 1;
  scanner_->feed(std::string_view(pending).substr(0, whole));
  pending.erase(0, whole);
}

std::vector<Finding> WatchedRunner::explain(const Inventory& inventory) {
  if (!scanner_) {
    return {};
  }
  const explain::Scan scan = scanner_->finish();
  scanner_.reset();
  if (scan.last_line == 0) {  // The user gave no log, so "The log is empty" would puzzle.
    return {};
  }
  return explain_scan(scan, *host_, &inventory).findings;
}

}  // namespace cuready::build
