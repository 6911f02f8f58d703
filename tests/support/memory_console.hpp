#pragma once

#include <string>
#include <utility>

#include "host/console.hpp"

namespace cuready::test {

/// Keeps what is written to it.
class MemoryConsole final : public Console {
 public:
  explicit MemoryConsole(std::string typed = "") : input_(std::move(typed)) {}

  void write(Channel channel, std::string_view bytes) override {
    (channel == Channel::out ? out : err) += bytes;
  }
  ByteStream& input() override { return input_; }
  [[nodiscard]] bool is_terminal(Channel /*channel*/) const override { return terminal; }

  std::string out;
  std::string err;
  bool terminal = false;

 private:
  StringStream input_;
};

}  // namespace cuready::test
