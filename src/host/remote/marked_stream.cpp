#include "host/remote/marked_stream.hpp"

#include "util/stream_text.hpp"

namespace cuready::remote {

void MarkedStream::feed(std::string_view bytes, const Handler& on_bytes, const Handler& on_mark) {
  held_ += bytes;
  std::string_view rest = held_;
  while (true) {
    const std::size_t start = rest.find(opening_);
    const std::size_t plain = start != std::string_view::npos
                                  ? start
                                  : rest.size() - length_of_open_match(rest, opening_);
    if (plain > 0) {
      on_bytes(rest.substr(0, plain));
      rest.remove_prefix(plain);
    }
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos) {
      break;
    }
    on_mark(rest.substr(opening_.size(), end - opening_.size()));
    rest.remove_prefix(end + 1);
  }
  held_.erase(0, held_.size() - rest.size());
}

}  // namespace cuready::remote
