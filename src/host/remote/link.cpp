#include "host/remote/link.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <random>

#include "util/embedded.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

using LinkClock = std::chrono::steady_clock;
using EventKind = Conversation::Event::Kind;

constexpr std::size_t out_stream = 0;
constexpr std::size_t err_stream = 1;
/// One piece of input crosses in each round trip.
constexpr std::size_t input_piece_size = std::size_t{4} << 20U;

/// No file or program can hold it by chance.
std::string random_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

std::string mark_opening(const std::string& token) {
  return "\036" + token + " ";
}

/// One compound command, so that the shell has read all of it before any of it reads the link.
std::string opening_script(const std::string& token, const Transport& transport) {
  std::string script =
      fmt::format("{{\ncr_token={} cr_silence={}\n", token, transport.silence.count());
  for (const char* file : {"data/remote/link.sh", "data/remote/requests.sh"}) {
    for (const std::string_view line : split_lines(embedded_file(file))) {
      if (!trim(line).starts_with('#')) {
        script.append(trim(line)).append("\n");
      }
    }
  }
  return script + "cr_main\n}\n";
}

std::string with_payload(std::string_view verb, std::string_view payload) {
  return fmt::format("{} {}\n", verb, payload.size()).append(payload);
}

std::string request_message(const Request& request) {
  return with_payload("request",
                      request.handles_locks
                          ? "cr_request() {\n" + request.script + "\n}\n"
                          : "cr_request() (\ncr_drop_locks\n" + request.script + "\n)\n");
}

/// Fills `piece`, and says whether the stream has ended. One that fails ends there.
bool read_piece(ByteStream& stream, std::string& piece) {
  constexpr std::size_t step = 1U << 16U;
  while (piece.size() < input_piece_size) {
    const std::size_t filled = piece.size();
    piece.resize(filled + step);
    const std::size_t count = stream.read(std::span(piece).subspan(filled)).value_or(0);
    piece.resize(filled + count);
    if (count == 0) {
      return true;
    }
  }
  return false;
}

std::string_view signal_name(int number) {
  constexpr std::array<std::string_view, 4> names = {"TERM", "HUP", "INT", "QUIT"};
  return names.at(number > 0 && number < 4 ? static_cast<std::size_t>(number) : 0);
}

}  // namespace

/// How far one request has come.
struct Link::Exchange {
  enum class Stage : std::uint8_t { before, within, after };

  const Request& request;
  /// Gets standard error before the reply begins.
  OutputSink on_notice;
  std::array<Stage, 2> stages = {Stage::before, Stage::before};
  Reply reply;
  std::string open_part;
  bool program_started = false;

  std::string unsent_input;
  bool input_ended = false;
  bool input_end_sent = false;
  bool input_in_flight = false;

  int interrupt = 0;
  bool interrupt_sent = false;

  [[nodiscard]] bool is_over() const {
    return stages[out_stream] == Stage::after && stages[err_stream] == Stage::after;
  }
  [[nodiscard]] bool wants_own_input() const {
    return request.attached != nullptr && request.attached->input && program_started &&
           !input_ended && unsent_input.size() < input_piece_size;
  }
};

Link::Link(const Transport& transport, const Environment& local)
    : token_(random_token()),
      streams_{MarkedStream(mark_opening(token_)), MarkedStream(mark_opening(token_))} {
  auto started = start_conversation(transport.command, local, transport.prompts);
  if (!started) {
    log_ = started.error().message;
    fail(LinkFault::Kind::not_started);
    return;
  }
  conversation_ = std::move(*started);
  await_greeting(transport);
  if (!fault_) {
    const auto interval = std::chrono::milliseconds(transport.silence) / 6;
    pinger_ =
        std::jthread([this, interval](const std::stop_token& stop) { keep_alive(stop, interval); });
  }
}

Link::~Link() {
  pinger_ = {};
  if (!conversation_) {
    return;
  }
  // The end of its input tells the shell to clear up. It is given the time to, if it can hear.
  conversation_->close_input();
  const bool may_be_deaf = fault_ && fault_->kind != LinkFault::Kind::abandoned;
  const auto deadline = LinkClock::now() + std::chrono::seconds(may_be_deaf ? 0 : 3);
  while (LinkClock::now() < deadline &&
         conversation_->receive(std::chrono::milliseconds(100), false).kind != EventKind::ended) {
  }
}

void Link::await_greeting(const Transport& transport) {
  const auto start = LinkClock::now();
  send(opening_script(token_, transport));
  const Request nothing;
  Exchange exchange{.request = nothing, .on_notice = transport.on_notice};
  while (!exchange.is_over() && !fault_) {
    take_event(exchange);
    if (transport.patience && LinkClock::now() - start > *transport.patience) {
      fail(LinkFault::Kind::silent);
    }
  }
  if (fault_ && fault_->kind == LinkFault::Kind::lost) {
    fault_->kind = LinkFault::Kind::refused;
  }
  greeting_ = std::move(exchange.reply);
}

void Link::keep_alive(const std::stop_token& stop, std::chrono::milliseconds interval) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  std::condition_variable_any alarm;
  while (!alarm.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
    send("ping\n");
  }
}

std::optional<Reply> Link::call(const Request& request) {
  if (fault_) {
    return std::nullopt;
  }
  ++round_trips_;
  log_.clear();
  conversation_->catch_interrupts(request.attached != nullptr);
  send(request_message(request));
  Exchange exchange{.request = request};
  while (!exchange.is_over() && !fault_) {
    send_input(exchange);
    send_interrupt(exchange);
    take_event(exchange);
  }
  conversation_->catch_interrupts(false);
  if (fault_) {
    return std::nullopt;
  }
  if (request.has_input() && !exchange.input_end_sent) {
    send("end\n");
  }
  return std::move(exchange.reply);
}

void Link::fail(LinkFault::Kind kind, int status) {
  if (!fault_) {
    fault_ = LinkFault{.kind = kind, .status = status, .log = log_};
  }
}

/// A failure needs no handling: the transport's end arrives as an event, after its last words.
void Link::send(std::string_view message) {
  const std::scoped_lock lock(sending_);
  conversation_->send(message);
}

void Link::send_input(Exchange& exchange) {
  if (!exchange.input_in_flight && !exchange.input_ended && exchange.request.input != nullptr) {
    exchange.input_ended = read_piece(*exchange.request.input, exchange.unsent_input);
  }
  if (!exchange.input_in_flight && !exchange.unsent_input.empty()) {
    send(with_payload("input", exchange.unsent_input));
    exchange.unsent_input.clear();
    exchange.input_in_flight = true;
  }
  if (exchange.input_ended && exchange.unsent_input.empty() && !exchange.input_end_sent) {
    send("end\n");
    exchange.input_end_sent = true;
  }
}

void Link::send_interrupt(Exchange& exchange) {
  if (exchange.interrupt != 0 && exchange.program_started && !exchange.interrupt_sent) {
    send(fmt::format("signal {}\n", signal_name(exchange.interrupt)));
    exchange.interrupt_sent = true;
  }
}

void Link::take_event(Exchange& exchange) {
  const auto event =
      conversation_->receive(std::chrono::milliseconds(100), exchange.wants_own_input());
  if (event.kind == EventKind::out || event.kind == EventKind::err) {
    const std::size_t stream = event.kind == EventKind::out ? out_stream : err_stream;
    streams_.at(stream).feed(
        event.bytes, [&](std::string_view bytes) { take_output(exchange, stream, bytes); },
        [&](std::string_view mark) { take_mark(exchange, stream, mark); });
  } else if (event.kind == EventKind::input) {
    exchange.unsent_input += event.bytes;
    exchange.input_ended = event.bytes.empty();
  } else if (event.kind != EventKind::nothing && exchange.interrupt != 0) {
    fail(LinkFault::Kind::abandoned, 128 + exchange.interrupt);
  } else if (event.kind == EventKind::interrupt) {
    exchange.interrupt = event.number;
  } else if (event.kind == EventKind::ended) {
    fail(LinkFault::Kind::lost, event.number);
  }
}

void Link::take_output(Exchange& exchange, std::size_t stream, std::string_view bytes) {
  constexpr std::size_t longest_log = 1U << 14U;
  const bool is_err = stream == err_stream;
  const bool is_reply = exchange.stages.at(stream) == Exchange::Stage::within;
  if (is_err) {
    log_ += bytes;
    log_.erase(0, log_.size() - std::min(log_.size(), longest_log));
  }
  if (const Streams* attached = exchange.request.attached; is_reply && attached != nullptr) {
    (is_err ? attached->err : attached->out)(bytes);
  } else if (is_reply) {
    (is_err ? exchange.reply.err : exchange.open_part) += bytes;
  } else if (is_err && exchange.on_notice) {
    exchange.on_notice(bytes);
  }
}

void Link::take_mark(Exchange& exchange, std::size_t stream, std::string_view mark) {
  const std::string_view verb = mark.substr(0, mark.find(' '));
  const std::string label(trim(mark.substr(verb.size())));
  Exchange::Stage& stage = exchange.stages.at(stream);
  if (verb == "full") {
    fail(LinkFault::Kind::disk_full);
  } else if (verb == "lacks") {
    log_ = label;
    fail(LinkFault::Kind::lacks_tool);
  } else if (verb == "gone") {
    fail(LinkFault::Kind::lost);
  } else if (verb == "begin") {
    stage = Exchange::Stage::within;
  } else if (stage != Exchange::Stage::within) {
    return;  // It is left over from the request before.
  } else if (verb == "end") {
    stage = Exchange::Stage::after;
  } else if (verb == "part") {
    exchange.reply.parts.push_back({std::exchange(exchange.open_part, {}), label});
  } else if (verb == "started") {
    exchange.program_started = true;
  } else if (verb == "taken") {
    exchange.input_in_flight = false;
  }
}

}  // namespace cuready::remote
