#pragma once

#include <cstdint>
#include <optional>

#include "binaries/contents.hpp"
#include "binaries/cubin.hpp"
#include "util/byte_range.hpp"

namespace cuready::inspect {

enum class Packing : std::uint8_t { none, lz4, zstd, other };

/// One image of a fat binary, as its header describes it. The header is never compressed.
struct FatbinEntry {
  /// Nothing for a kind of payload that is not code, or that we do not know.
  std::optional<Image> image;
  Packing packing = Packing::none;
  /// With its padding, so the next entry starts where it ends.
  ByteRange payload;
  std::uint64_t unpacked_size = 0;
  /// For machine code, its ELF ABI version.
  int abi_version = 0;
};

/// The entry at `offset` of a fat binary that ends at `end`. Nothing if there is no valid one.
Result<std::optional<FatbinEntry>> read_fatbin_entry(const SeekableBytes& bytes,
                                                     std::uint64_t offset, std::uint64_t end);

/// Opens an entry of machine code. Nothing if it is damaged or packed with anything but LZ4.
std::optional<Cubin> open_cubin(const SeekableBytes& bytes, const FatbinEntry& entry);

/// Whether its size alone shows that it holds no kernel.
bool is_too_small_for_code(const FatbinEntry& entry);

/// The oldest CUDA that writes such an entry, as far as its encoding shows.
std::optional<BuiltWith> oldest_writer(const FatbinEntry& entry);

}  // namespace cuready::inspect
