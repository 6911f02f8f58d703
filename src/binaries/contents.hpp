#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/arch.hpp"
#include "model/version.hpp"

// What a file holds, as the readers find it.
namespace cuready::inspect {

enum class Format : std::uint8_t {
  elf_executable,
  elf_shared_library,
  elf_object,
  pe_executable,
  pe_dll,
  coff_object,
  static_library,
  fatbin,
  cubin,
  ptx,
  wheel,
};

/// For JSON: "elf-executable".
std::string_view name_of(Format format);
/// For a sentence: "ELF executable".
std::string_view describe(Format format);

enum class CodeKind : std::uint8_t {
  machine_code,
  ptx,
  /// Link-time IR, which no driver runs until it has been linked.
  lto,
};

/// The code of one module for one target.
struct Image {
  CodeKind kind = CodeKind::machine_code;
  Arch arch;
  /// For PTX, its ISA version.
  int isa_major = 0;
  int isa_minor = 0;

  [[nodiscard]] Version isa() const { return {isa_major, isa_minor}; }
  auto operator<=>(const Image&) const = default;
};

/// Fat binaries that have the same images. Each is usually one source file, and the driver needs
/// a fitting image in each one whose kernels are launched.
struct ModuleGroup {
  /// Sorted, without repeats.
  std::vector<Image> images;
  /// Whether the runtime registers them at start-up. Otherwise they are data, which the program
  /// loads if it chooses to.
  bool registered = true;
  std::uint64_t count = 1;
  /// In a static library, the first member that has one.
  std::string member;
};

/// The CUDA release that built something.
struct BuiltWith {
  Version cuda;
  /// Otherwise it is that release or a later one.
  bool exact = false;

  /// "12.4" or "12.8 or later".
  [[nodiscard]] std::string text() const;
};

/// Keeps the later of the two, since the newest part decides what a file needs.
void raise_to(std::optional<BuiltWith>& known, const std::optional<BuiltWith>& evidence);

/// What a binary asks of the dynamic loader.
struct Linkage {
  std::vector<std::string> needed;
  /// As written, $ORIGIN included.
  std::vector<std::string> rpath;
  std::vector<std::string> runpath;
  /// The newest GLIBC_ symbol version that it needs.
  std::optional<Version> glibc;
};

/// An executable, a library, an object or bare GPU code.
struct Binary {
  /// Its path inside a wheel, or "".
  std::string name;
  Format format = Format::elf_executable;
  /// As `uname -m` says it, or "" for bare GPU code.
  std::string cpu;
  bool for_windows = false;
  Linkage linkage;
  /// Those that hold a kernel or a function.
  std::vector<ModuleGroup> modules;
  /// Those that hold neither, such as the one that nvcc adds when it links.
  std::uint64_t empty_modules = 0;
  std::optional<BuiltWith> built_with;
  /// Whether any machine code is compressed with Zstandard, which old drivers cannot unpack.
  bool uses_zstd = false;
};

struct Contents {
  Format format = Format::elf_executable;
  /// Exactly one, except in a wheel.
  std::vector<Binary> binaries;
};

/// The targets that have code of this kind, sorted and without repeats.
std::vector<Arch> targets_of(const std::vector<Image>& images, CodeKind kind);
/// Every image of the binary, sorted and without repeats.
std::vector<Image> all_images(const Binary& binary);
std::vector<Image> all_images(const Contents& contents);
std::uint64_t count_modules(const Binary& binary);
/// "sm_75 sm_90a, PTX compute_90".
std::string describe(const std::vector<Image>& images);

}  // namespace cuready::inspect
