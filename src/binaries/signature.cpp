#include "binaries/signature.hpp"

#include <array>
#include <utility>

#include "binaries/archive.hpp"
#include "binaries/coff.hpp"
#include "binaries/elf.hpp"
#include "binaries/fatbin.hpp"
#include "binaries/ptx.hpp"
#include "util/text.hpp"

namespace cuready::inspect {
namespace {

constexpr std::array<std::pair<std::string_view, Signature>, 12> magic_numbers = {{
    {elf_magic, Signature::elf},
    {"MZ", Signature::pe},
    {archive_magic, Signature::archive},
    {thin_archive_magic, Signature::thin_archive},
    {fatbin_magic, Signature::fatbin},
    {"PK\x03\x04", Signature::zip},
    {"PK\x05\x06", Signature::zip},
    {"#!", Signature::script},
    {"\x1F\x8B", Signature::compressed},
    {"\x28\xB5\x2F\xFD", Signature::compressed},
    {"\3757zXZ", Signature::compressed},
    {"version https://git-lfs", Signature::lfs_pointer},
}};

}  // namespace

Result<Signature> signature_of(const SeekableBytes& bytes) {
  const auto start = read_up_to(bytes, 0, signature_size);
  if (!start) {
    return failure(start.error());
  }
  if (start->empty()) {
    return Signature::empty;
  }
  if (const auto header = read_elf_header(bytes); header && header->is_cubin()) {
    return Signature::cubin;
  }
  for (const auto& [magic, signature] : magic_numbers) {
    if (start->starts_with(magic)) {
      return signature;
    }
  }
  if (looks_like_coff(*start)) {
    return Signature::coff;
  }
  return contains(*start, ".version") && read_ptx_header(*start) ? Signature::ptx
                                                                 : Signature::other;
}

std::string_view why_not_inspected(Signature signature) {
  switch (signature) {
    case Signature::empty:
      return "it is empty";
    case Signature::thin_archive:
      return "it is a thin archive, which only names its objects; inspect those";
    case Signature::script:
      return "it is a script; inspect the program or library that it loads";
    case Signature::compressed:
      return "it is compressed as a whole; unpack it, and inspect the binaries inside";
    case Signature::lfs_pointer:
      return "it is a Git LFS pointer; `git lfs pull` fetches the real file";
    case Signature::other:
      return "it is not an executable, library, object, wheel, fat binary, cubin or PTX file";
    default:
      return "";
  }
}

}  // namespace cuready::inspect
