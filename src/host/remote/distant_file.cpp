#include "host/remote/distant_file.hpp"

#include <algorithm>
#include <deque>

#include "host/remote/batch.hpp"
#include "host/remote/files.hpp"
#include "util/lists.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// Readers of binaries take many small steps in a few places, and each miss is a round trip.
constexpr std::uint64_t least_window = 1U << 17U;
constexpr std::size_t most_windows = 8;
constexpr std::uint64_t stream_piece = 4U << 20U;

Result<std::string> read_distant_range(Link& link, const std::string& path, std::uint64_t offset,
                                       std::uint64_t count) {
  auto reply = link.call({.script = read_script(path, offset, count)});
  if (!reply || reply->parts.empty()) {
    return failure(link_error());
  }
  return read_answer(path, std::move(reply->parts.front()));
}

class DistantFile final : public SeekableBytes {
 public:
  DistantFile(Link& link, std::string path, std::uint64_t size, std::string start)
      : link_(&link), path_(std::move(path)), size_(size), windows_{{0, std::move(start)}} {}

  [[nodiscard]] std::uint64_t size() const override { return size_; }

 private:
  struct Window {
    std::uint64_t offset = 0;
    std::string bytes;
  };

  [[nodiscard]] Result<std::string> read_range(std::uint64_t offset,
                                               std::size_t count) const override {
    const auto covers = [&](const Window& window) {
      return window.offset <= offset && offset + count <= window.offset + window.bytes.size();
    };
    if (const Window* window = find_first(windows_, covers)) {
      return window->bytes.substr(offset - window->offset, count);
    }
    // Near the end it reaches back, for an ELF file's tables lie just before its section headers.
    const std::uint64_t start = std::min(offset, size_ - std::min(size_, least_window));
    // A reader that goes straight on gets more each time.
    const Window& last = windows_.front();
    const bool goes_on = offset >= last.offset && offset <= last.offset + last.bytes.size();
    const std::uint64_t ahead =
        goes_on ? std::min<std::uint64_t>(8 * last.bytes.size(), stream_piece) : 0;
    auto bytes = read_distant_range(*link_, path_, start,
                                    std::max({least_window, ahead, offset + count - start}));
    if (!bytes) {
      return bytes;
    }
    windows_.push_front({start, std::move(*bytes)});
    windows_.resize(std::min(windows_.size(), most_windows));
    if (!covers(windows_.front())) {
      return failure(ErrorKind::unreadable, path_ + " shrank while it was being read");
    }
    return windows_.front().bytes.substr(offset - start, count);
  }

  Link* link_;
  std::string path_;
  std::uint64_t size_;
  mutable std::deque<Window> windows_;
};

class DistantStream final : public ByteStream {
 public:
  DistantStream(Link& link, std::string path, std::string start)
      : link_(&link), path_(std::move(path)), piece_(std::move(start)) {}

  Result<std::size_t> read(std::span<char> buffer) override {
    if (position_ == stream_piece) {
      offset_ += stream_piece;
      auto piece = read_distant_range(*link_, path_, offset_, stream_piece);
      if (!piece) {
        return failure(piece.error());
      }
      piece_ = std::move(*piece);
      position_ = 0;
    }
    const std::size_t count = piece_.copy(buffer.data(), buffer.size(), position_);
    position_ += count;
    return count;
  }

 private:
  Link* link_;
  std::string path_;
  std::string piece_;
  std::uint64_t offset_ = 0;
  std::size_t position_ = 0;
};

}  // namespace

Result<std::unique_ptr<SeekableBytes>> open_distant_file(Link& link, const std::string& path) {
  auto reply = link.call({.script = read_script(path, 0, least_window) + "cr_change stat -Lc %s " +
                                    shell_quote(path)});
  if (!reply || reply->parts.size() != 2) {
    return failure(link_error());
  }
  const auto size = parse_integer<std::uint64_t>(trim(reply->parts[1].bytes)).value_or(0);
  return read_answer(path, std::move(reply->parts[0]))
      .map([&](std::string start) -> std::unique_ptr<SeekableBytes> {
        return std::make_unique<DistantFile>(link, path, size, std::move(start));
      });
}

Result<std::unique_ptr<ByteStream>> open_distant_stream(Link& link, const std::string& path) {
  return read_distant_range(link, path, 0, stream_piece)
      .map([&](std::string start) -> std::unique_ptr<ByteStream> {
        return std::make_unique<DistantStream>(link, path, std::move(start));
      });
}

}  // namespace cuready::remote
