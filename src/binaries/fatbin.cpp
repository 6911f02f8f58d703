#include "binaries/fatbin.hpp"

#include <algorithm>

#include "binaries/fatbin_entry.hpp"
#include "util/binary_record.hpp"
#include "util/lists.hpp"

namespace cuready::inspect {
namespace {

constexpr std::uint64_t fatbin_header_size = 16;
constexpr std::uint64_t search_window_size = std::uint64_t{1} << 18U;
/// cuFFT has 24,000 fat binaries, and the widest have some 20 images each.
constexpr std::size_t most_fatbins = 200'000;
constexpr std::size_t most_images_in_one = 64;
/// An empty cubin is smaller than this, even with debugging data.
constexpr std::uint64_t largest_empty_cubin = 8192;

class FatbinSearch {
 public:
  explicit FatbinSearch(const SeekableBytes& bytes) : bytes_(&bytes) {}

  Result<std::vector<Fatbin>> run() {
    std::vector<Fatbin> found;
    while (found.size() <= most_fatbins) {
      const auto more = seek_magic();
      if (!more) {
        return failure(more.error());
      }
      if (!*more) {
        return found;
      }
      auto fatbin = read_fatbin();
      if (!fatbin) {
        return failure(fatbin.error());
      }
      found.push_back(std::move(*fatbin));
    }
    return malformed("it holds an absurd number of fat binaries");
  }

 private:
  /// Moves to the next magic number, if there is one.
  Result<bool> seek_magic() {
    // The magic's first byte is a common one, and slow to search for.
    const std::string_view rare_part = fatbin_magic.substr(1);
    while (position_ + fatbin_magic.size() <= bytes_->size()) {
      if (position_ + fatbin_magic.size() > window_start_ + window_.size()) {
        auto next = read_up_to(*bytes_, position_, search_window_size);
        if (!next) {
          return failure(next.error());
        }
        window_ = std::move(*next);
        window_start_ = position_;
      }
      const std::size_t found = window_.find(rare_part, position_ - window_start_ + 1);
      if (found == std::string::npos) {
        position_ = window_start_ + window_.size() - rare_part.size();
        continue;
      }
      position_ = window_start_ + found - 1;
      if (window_[found - 1] == fatbin_magic.front()) {
        return true;
      }
      ++position_;
    }
    return false;
  }

  /// Moves past what it has read, damaged or not, so that no byte is walked twice.
  Result<Fatbin> read_fatbin() {
    const std::uint64_t start = position_;
    const auto header = read_up_to(*bytes_, position_, fatbin_header_size);
    if (!header) {
      return failure(header.error());
    }
    const ByteRange body{.offset = position_ + fatbin_header_size,
                         .size = BinaryRecord(*header).u64(8)};
    if (!body.ends_by(bytes_->size())) {
      position_ += fatbin_magic.size();
      return Fatbin{.offset = start, .damaged = true};
    }
    Fatbin fatbin{.offset = start, .has_code = false};
    opened_a_cubin_ = false;
    const std::uint64_t end = body.offset + body.size;
    for (position_ = body.offset; position_ < end;) {
      const auto entry = read_fatbin_entry(*bytes_, position_, end);
      if (!entry) {
        return failure(entry.error());
      }
      if (!*entry || fatbin.images.size() == most_images_in_one) {
        return Fatbin{.offset = start, .damaged = true};
      }
      add_entry(**entry, fatbin);
      position_ = (*entry)->payload.offset + (*entry)->payload.size;
    }
    std::ranges::sort(fatbin.images);
    return fatbin;
  }

  void add_entry(const FatbinEntry& entry, Fatbin& fatbin) {
    if (!entry.image) {
      return;
    }
    add_once(fatbin.images, *entry.image);
    raise_to(fatbin.built_with, oldest_writer(entry));
    std::optional<Cubin> cubin;
    if (entry.image->kind == CodeKind::machine_code) {
      fatbin.uses_zstd = fatbin.uses_zstd || entry.packing == Packing::zstd;
      if (is_worth_opening(entry, fatbin)) {
        cubin = open_cubin(*bytes_, entry);
      }
    }
    if (cubin) {
      raise_to(fatbin.built_with, cubin->built_with);
    }
    fatbin.has_code = fatbin.has_code || (cubin ? cubin->has_code : !is_too_small_for_code(entry));
  }

  /// A small cubin may be empty. Of the others, a few are enough to learn the CUDA version.
  bool is_worth_opening(const FatbinEntry& entry, const Fatbin& fatbin) {
    if (!fatbin.has_code && entry.unpacked_size <= largest_empty_cubin) {
      return true;
    }
    if (opened_a_cubin_ || large_cubins_to_open_ == 0) {
      return false;
    }
    opened_a_cubin_ = true;
    --large_cubins_to_open_;
    return true;
  }

  const SeekableBytes* bytes_;
  std::uint64_t position_ = 0;
  std::string window_;
  std::uint64_t window_start_ = 0;
  bool opened_a_cubin_ = false;
  int large_cubins_to_open_ = 8;
};

}  // namespace

Result<std::vector<Fatbin>> find_fatbins(const SeekableBytes& bytes) {
  return FatbinSearch(bytes).run();
}

}  // namespace cuready::inspect
