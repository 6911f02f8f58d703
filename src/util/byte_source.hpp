#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "util/interface.hpp"
#include "util/result.hpp"

namespace cuready {

/// Bytes that arrive once, in order: a log file or a pipe.
class ByteStream : public Interface {
 public:
  /// Fills the start of `buffer` and says how much of it; 0 means the end.
  virtual Result<std::size_t> read(std::span<char> buffer) = 0;
};

/// Bytes of a known size that can be read anywhere: a binary or an archive.
class SeekableBytes : public Interface {
 public:
  [[nodiscard]] virtual std::uint64_t size() const = 0;
  /// Exactly `count` bytes. A range that passes the end is an `unrecognised` error.
  [[nodiscard]] Result<std::string> read_at(std::uint64_t offset, std::uint64_t count) const;

 private:
  /// The range is known to lie inside.
  [[nodiscard]] virtual Result<std::string> read_range(std::uint64_t offset,
                                                       std::size_t count) const = 0;
};

class StringStream final : public ByteStream {
 public:
  explicit StringStream(std::string bytes) : bytes_(std::move(bytes)) {}
  Result<std::size_t> read(std::span<char> buffer) override;

 private:
  std::string bytes_;
  std::size_t position_ = 0;
};

class StringBytes final : public SeekableBytes {
 public:
  explicit StringBytes(std::string bytes) : bytes_(std::move(bytes)) {}
  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }

 private:
  [[nodiscard]] Result<std::string> read_range(std::uint64_t offset,
                                               std::size_t count) const override {
    return bytes_.substr(offset, count);
  }

  std::string bytes_;
};

}  // namespace cuready
