#include "util/inflated_bytes.hpp"

#include <zlib.h>

#include <algorithm>
#include <deque>
#include <new>
#include <vector>

namespace cuready {
namespace {

constexpr std::uint64_t inflated_block_size = std::uint64_t{1} << 19U;
constexpr std::uint64_t packed_read_size = std::uint64_t{1} << 17U;
constexpr std::size_t most_cached_blocks = 16;
constexpr std::uint64_t most_checkpoints = 256;

/// zlib's state at the start of a block. zlib points back at it, so it cannot move.
class Inflater final : public Interface {
 public:
  Inflater() { require_memory(inflateInit2(&stream_, -MAX_WBITS)); }
  explicit Inflater(Inflater* other)
      : block_(other->block_), consumed_(other->consumed_), crc_(other->crc_) {
    require_memory(inflateCopy(&stream_, &other->stream_));
  }
  ~Inflater() override { inflateEnd(&stream_); }

  [[nodiscard]] std::uint64_t block() const { return block_; }

  Result<std::string> next_block(const SeekableBytes& packed, const DeflatedRange& range) {
    const std::uint64_t left = range.size - (block_ * inflated_block_size);
    std::string out(std::min(left, inflated_block_size), '\0');
    auto* const start = reinterpret_cast<Bytef*>(out.data());
    stream_.next_out = start;
    stream_.avail_out = static_cast<uInt>(out.size());
    while (stream_.avail_out > 0) {
      auto input = read_up_to(packed, consumed_, packed_read_size);
      if (!input) {
        return failure(input.error());
      }
      stream_.next_in = reinterpret_cast<Bytef*>(input->data());
      stream_.avail_in = static_cast<uInt>(input->size());
      const int status = inflate(&stream_, Z_NO_FLUSH);
      consumed_ += input->size() - stream_.avail_in;
      if (status != Z_OK && (status != Z_STREAM_END || stream_.avail_out > 0)) {
        return malformed("its compressed data is damaged");
      }
    }
    ++block_;
    crc_ = crc32(crc_, start, static_cast<uInt>(out.size()));
    if (left == out.size() && crc_ != range.crc) {
      return malformed("its checksum is wrong");
    }
    return out;
  }

 private:
  static void require_memory(int status) {
    if (status != Z_OK) {
      throw std::bad_alloc();
    }
  }

  z_stream stream_{};
  std::uint64_t block_ = 0;
  std::uint64_t consumed_ = 0;
  uLong crc_ = 0;
};

class InflatedBytes final : public SeekableBytes {
 public:
  InflatedBytes(const SeekableBytes& whole, const DeflatedRange& range)
      : packed_(whole, range.packed),
        range_(range),
        stride_((range.size / inflated_block_size / most_checkpoints) + 1),
        blocks_left_((4 * (range.size / inflated_block_size)) + 256) {
    checkpoints_.push_back(std::make_unique<Inflater>());
  }

  [[nodiscard]] std::uint64_t size() const override { return range_.size; }

 private:
  struct Block {
    std::uint64_t index = 0;
    std::string bytes;
  };

  [[nodiscard]] Result<std::string> read_range(std::uint64_t offset,
                                               std::size_t count) const override {
    std::string bytes;
    while (bytes.size() < count) {
      const std::uint64_t position = offset + bytes.size();
      const auto block = block_at(position / inflated_block_size);
      if (!block) {
        return failure(block.error());
      }
      bytes += block->substr(position % inflated_block_size, count - bytes.size());
    }
    return bytes;
  }

  /// Valid until the next call.
  Result<std::string_view> block_at(std::uint64_t index) const {
    const auto cached = std::ranges::find(cache_, index, &Block::index);
    if (cached != cache_.end()) {
      return cached->bytes;
    }
    Inflater& nearest = *checkpoints_[std::min(index / stride_, checkpoints_.size() - 1)];
    if (!cursor_ || cursor_->block() > index || cursor_->block() < nearest.block()) {
      cursor_ = std::make_unique<Inflater>(&nearest);
    }
    while (cursor_->block() <= index) {
      if (const auto advanced = advance(); !advanced) {
        cursor_.reset();
        return failure(advanced.error());
      }
    }
    return cache_.back().bytes;
  }

  Result<void> advance() const {
    if (blocks_left_ == 0) {
      return malformed("its parts point back and forth without end");
    }
    --blocks_left_;
    const std::uint64_t index = cursor_->block();
    if (index == checkpoints_.size() * stride_) {
      checkpoints_.push_back(std::make_unique<Inflater>(cursor_.get()));
    }
    auto bytes = cursor_->next_block(packed_, range_);
    if (!bytes) {
      return failure(bytes.error());
    }
    if (cache_.size() == most_cached_blocks) {
      cache_.pop_front();
    }
    cache_.push_back({.index = index, .bytes = std::move(*bytes)});
    return {};
  }

  SlicedBytes packed_;
  DeflatedRange range_;
  /// Checkpoint N stands at block N * stride_.
  std::uint64_t stride_;
  mutable std::uint64_t blocks_left_;
  mutable std::vector<std::unique_ptr<Inflater>> checkpoints_;
  mutable std::unique_ptr<Inflater> cursor_;
  mutable std::deque<Block> cache_;
};

}  // namespace

std::unique_ptr<SeekableBytes> open_inflated(const SeekableBytes& whole,
                                             const DeflatedRange& range) {
  return std::make_unique<InflatedBytes>(whole, range);
}

}  // namespace cuready
