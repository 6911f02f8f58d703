#include <sys/ioctl.h>
#include <unistd.h>

#include "host/local.hpp"
#include "host/posix/descriptor.hpp"

namespace cuready {
namespace {

int descriptor_of(Channel channel) {
  if (channel == Channel::in) {
    return STDIN_FILENO;
  }
  return channel == Channel::out ? STDOUT_FILENO : STDERR_FILENO;
}

class StandardInput final : public ByteStream {
 public:
  Result<std::size_t> read(std::span<char> buffer) override {
    return posix::read_some(STDIN_FILENO, buffer, "standard input");
  }
};

class PosixConsole final : public Console {
 public:
  void write(Channel channel, std::string_view bytes) override {
    posix::write_all(descriptor_of(channel), bytes);
  }
  ByteStream& input() override { return input_; }
  [[nodiscard]] bool is_terminal(Channel channel) const override {
    return ::isatty(descriptor_of(channel)) == 1;
  }
  [[nodiscard]] std::size_t columns() const override {
    winsize size{};
    const bool known = is_terminal(Channel::err) && ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
    return known ? size.ws_col : 0;
  }

 private:
  StandardInput input_;
};

}  // namespace

std::unique_ptr<Console> open_local_console() {
  return std::make_unique<PosixConsole>();
}

}  // namespace cuready
