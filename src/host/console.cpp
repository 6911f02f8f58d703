#include "host/console.hpp"

#include <array>
#include <string>

#include "util/text.hpp"

namespace cuready {

void Console::progress(std::string_view line) {
  write(Channel::err, printable(line) + "\n");
}

bool Console::confirm(std::string_view question) {
  if (!is_terminal(Channel::in)) {
    return false;
  }
  write(Channel::err, printable(question) + " [y/N] ");
  std::array<char, 256> buffer{};
  const std::size_t count = input().read(buffer).value_or(0);
  const std::string reply = to_lower(trim(std::string_view(buffer.data(), count)));
  return reply == "y" || reply == "yes";
}

}  // namespace cuready
