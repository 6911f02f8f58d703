#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace cuready::remote {

/// Divides a stream into plain bytes and marks. A mark is `opening`, some text and a line feed.
class MarkedStream {
 public:
  using Handler = std::function<void(std::string_view)>;

  explicit MarkedStream(std::string opening) : opening_(std::move(opening)) {}

  /// Calls the handlers in the stream's order. It holds back only what may begin a mark.
  void feed(std::string_view bytes, const Handler& on_bytes, const Handler& on_mark);

 private:
  std::string opening_;
  std::string held_;
};

}  // namespace cuready::remote
