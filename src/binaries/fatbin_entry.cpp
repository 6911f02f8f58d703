#include "binaries/fatbin_entry.hpp"

#include <lz4.h>

#include "util/binary_record.hpp"

// NVIDIA does not publish this format. It is read off the output of nvcc 12.0, 12.9 and 13.0, and
// a rig compares the result with cuobjdump's. An entry's header holds, by offset:
//
//    0 kind (2 bytes)      8 payload size (8)    26 major version (2)    40 flags (8)
//    4 header size (4)    24 minor version (2)   28 architecture (4)     56 unpacked size (8)
namespace cuready::inspect {
namespace {

constexpr std::uint64_t shortest_entry_header = 48;
constexpr std::uint64_t full_entry_header = 64;

constexpr std::uint64_t flag_old_packing = 0x1000;
constexpr std::uint64_t flag_lz4 = 0x2000;
constexpr std::uint64_t flag_other_packing = 0x4000;
constexpr std::uint64_t flag_zstd = 0x8000;
constexpr std::uint64_t flag_specific = 0x100000;
constexpr std::uint64_t flag_family = 0x200000;

Packing packing_of(std::uint64_t flags) {
  if ((flags & flag_zstd) != 0) {
    return Packing::zstd;
  }
  if ((flags & flag_lz4) != 0) {
    return Packing::lz4;
  }
  return (flags & (flag_old_packing | flag_other_packing)) != 0 ? Packing::other : Packing::none;
}

std::optional<Image> image_of(const BinaryRecord& header) {
  const std::uint64_t flags = header.u64(40);
  Arch arch{.number = static_cast<int>(header.u16(28))};
  if ((flags & flag_specific) != 0) {
    arch.suffix = Arch::Suffix::specific;
  } else if ((flags & flag_family) != 0) {
    arch.suffix = Arch::Suffix::family;
  }
  switch (header.u16(0)) {
    case 1:
      return Image{.kind = CodeKind::ptx,
                   .arch = arch,
                   .isa_major = static_cast<int>(header.u16(26)),
                   .isa_minor = static_cast<int>(header.u16(24))};
    case 2:
      return Image{.kind = CodeKind::machine_code, .arch = arch};
    case 8:
      return Image{.kind = CodeKind::lto, .arch = arch};
    default:
      return std::nullopt;
  }
}

}  // namespace

Result<std::optional<FatbinEntry>> read_fatbin_entry(const SeekableBytes& bytes,
                                                     std::uint64_t offset, std::uint64_t end) {
  const auto raw = bytes.read_at(offset, std::min(full_entry_header, end - offset));
  if (!raw) {
    return failure(raw.error());
  }
  const BinaryRecord header(*raw);
  const std::uint64_t header_size = header.u32(4);
  FatbinEntry entry{.image = image_of(header),
                    .packing = packing_of(header.u64(40)),
                    .payload = {.offset = offset + header_size, .size = header.u64(8)},
                    .abi_version = static_cast<int>(header.u16(24))};
  const bool has_odd_target = entry.image && (header.u32(28) < 10 || header.u32(28) > 999);
  if (header_size < shortest_entry_header || !entry.payload.ends_by(end) || has_odd_target) {
    return std::nullopt;
  }
  if (entry.packing == Packing::none) {
    entry.unpacked_size = entry.payload.size;
  } else if (header_size >= full_entry_header) {
    entry.unpacked_size = header.u64(56);
  }
  return entry;
}

std::optional<Cubin> open_cubin(const SeekableBytes& bytes, const FatbinEntry& entry) {
  constexpr std::uint64_t largest_to_unpack = std::uint64_t{8} << 20U;
  const auto read = [](const SeekableBytes& unpacked) -> std::optional<Cubin> {
    auto cubin = read_cubin(unpacked);
    return cubin ? std::optional(std::move(*cubin)) : std::nullopt;
  };
  if (entry.packing == Packing::none) {
    return read(SlicedBytes(bytes, entry.payload));
  }
  if (entry.packing != Packing::lz4 ||
      std::max(entry.payload.size, entry.unpacked_size) > largest_to_unpack) {
    return std::nullopt;
  }
  const std::string block = bytes.read_at(entry.payload.offset, entry.payload.size).value_or("");
  std::string image(entry.unpacked_size, '\0');
  const auto size = static_cast<int>(image.size());
  // The block is padded, so the library must stop at the size and not at the block's end.
  const int unpacked = LZ4_decompress_safe_partial(block.data(), image.data(),
                                                   static_cast<int>(block.size()), size, size);
  return read(StringBytes(unpacked == size ? std::move(image) : ""));
}

bool is_too_small_for_code(const FatbinEntry& entry) {
  if (!entry.image || entry.unpacked_size == 0) {
    return false;
  }
  // Each bound lies between the largest output for an empty source and the smallest for an empty
  // kernel, over sm_50 to sm_120: 56 and 89 bytes of PTX, 1112 and 1672 of ABI 7, 2248 and 2856
  // of ABI 8.
  if (entry.image->kind == CodeKind::ptx) {
    return entry.unpacked_size < 70;
  }
  return entry.image->kind == CodeKind::machine_code && entry.packing == Packing::zstd &&
         entry.unpacked_size < (entry.abi_version < 8 ? 1400U : 2560U);
}

std::optional<BuiltWith> oldest_writer(const FatbinEntry& entry) {
  if (entry.image && entry.image->kind == CodeKind::machine_code && entry.abi_version >= 8 &&
      entry.image->arch.number < 100) {
    return BuiltWith{.cuda = {13, 0}};
  }
  return std::nullopt;
}

}  // namespace cuready::inspect
