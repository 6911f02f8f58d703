#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "host/remote/marked_stream.hpp"
#include "host/remote/transport.hpp"

namespace cuready::remote {

/// One result of a request: what it printed, and the label of the mark that followed.
struct Part {
  std::string bytes;
  std::string label;
};

struct Reply {
  std::vector<Part> parts;
  std::string err;
};

struct Request {
  /// Calls of the functions in data/remote/requests.sh.
  std::string script;
  /// Only such a request sees the worker's descriptors. Any other runs in a subshell.
  bool handles_locks = false;
  /// What the script's cr_feed writes.
  ByteStream* input = nullptr;
  /// For a program that the user watches: output goes to these sinks, which must both be set, and
  /// interrupts go to the program.
  const Streams* attached = nullptr;

  [[nodiscard]] bool has_input() const {
    return input != nullptr || (attached != nullptr && attached->input);
  }
};

/// The conversation with data/remote/link.sh, which describes it: one request at a time, each a
/// round trip.
class Link final : public Interface {
 public:
  /// A failure shows in fault().
  Link(const Transport& transport, const Environment& local);
  ~Link() override;

  /// The reply to opening the link: see cr_greet.
  [[nodiscard]] const Reply& greeting() const { return greeting_; }
  /// Nothing if the link has failed, now or earlier.
  std::optional<Reply> call(const Request& request);

  [[nodiscard]] const std::optional<LinkFault>& fault() const { return fault_; }
  /// Only the first fault counts.
  void fail(LinkFault::Kind kind, int status = 0);
  [[nodiscard]] int round_trips() const { return round_trips_; }

 private:
  struct Exchange;

  void await_greeting(const Transport& transport);
  void keep_alive(const std::stop_token& stop, std::chrono::milliseconds interval);
  void send(std::string_view message);
  void send_input(Exchange& exchange);
  void send_interrupt(Exchange& exchange);
  void take_event(Exchange& exchange);
  void take_output(Exchange& exchange, std::size_t stream, std::string_view bytes);
  void take_mark(Exchange& exchange, std::size_t stream, std::string_view mark);

  std::string token_;
  std::array<MarkedStream, 2> streams_;
  std::unique_ptr<Conversation> conversation_;
  Reply greeting_;
  std::string log_;
  std::optional<LinkFault> fault_;
  int round_trips_ = 1;
  std::mutex sending_;
  /// A thread, because the one that calls may be held up for long by whoever reads our output.
  std::jthread pinger_;
};

}  // namespace cuready::remote
