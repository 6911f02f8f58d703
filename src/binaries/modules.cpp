#include "binaries/modules.hpp"

#include <fmt/format.h>

#include "util/lists.hpp"

namespace cuready::inspect {
namespace {

/// cuBLASLt has about 60.
constexpr std::size_t most_module_groups = 512;
constexpr std::size_t most_code_sections = 64;

// A PE file keeps only eight bytes of a section's name.
constexpr std::string_view final_code_section = ".nv_fatb";
constexpr std::string_view relocatable_code_section = "__nv_rel";

std::vector<ByteRange> sections_named(const std::vector<Section>& sections,
                                      std::string_view prefix) {
  std::vector<ByteRange> ranges;
  for (const Section& section : sections) {
    if (section.name.starts_with(prefix) && section.range.size > 0 &&
        ranges.size() < most_code_sections) {
      ranges.push_back(section.range);
    }
  }
  return ranges;
}

bool lies_in(const Fatbin& fatbin, const std::vector<ByteRange>& ranges) {
  return std::ranges::any_of(ranges,
                             [&](const ByteRange& range) { return range.holds(fatbin.offset); });
}

/// Device linking leaves machine code alone in its output, but its inputs stay in the file. If
/// they all have PTX, the driver links them afresh for a GPU that the output does not fit.
Fatbin with_relinkable_ptx(Fatbin output, const std::vector<Image>& inputs_ptx) {
  if (targets_of(output.images, CodeKind::ptx).empty()) {
    append(output.images, inputs_ptx);
  }
  return output;
}

/// The PTX that all of the device linker's inputs have.
std::vector<Image> shared_ptx(const std::vector<Fatbin>& fatbins,
                              const std::vector<ByteRange>& inputs) {
  // NVIDIA's device runtime is an input too, with machine code for every GPU.
  constexpr std::size_t images_of_device_runtime = 10;
  std::optional<std::vector<Image>> shared;
  for (const Fatbin& fatbin : fatbins) {
    if (!fatbin.has_code || !lies_in(fatbin, inputs) ||
        (shared && fatbin.images.size() >= images_of_device_runtime)) {
      continue;
    }
    if (!shared) {
      shared = fatbin.images;
    }
    std::erase_if(*shared, [&](const Image& image) {
      return image.kind != CodeKind::ptx || !has(fatbin.images, image);
    });
  }
  return shared.value_or(std::vector<Image>());
}

Result<void> add_fatbin(Binary& binary, const Fatbin& fatbin, bool registered) {
  if (fatbin.damaged) {
    return malformed(fmt::format("the fat binary at offset {} is damaged", fatbin.offset));
  }
  raise_to(binary.built_with, fatbin.built_with);
  if (!fatbin.has_code) {
    ++binary.empty_modules;
    return {};
  }
  binary.uses_zstd = binary.uses_zstd || fatbin.uses_zstd;
  return add_modules(binary, {.images = fatbin.images, .registered = registered});
}

}  // namespace

Result<void> add_modules(Binary& binary, ModuleGroup group) {
  ModuleGroup* same = find_first(binary.modules, [&](const ModuleGroup& known) {
    return known.registered == group.registered && known.images == group.images;
  });
  if (same != nullptr) {
    same->count += group.count;
    return {};
  }
  if (binary.modules.size() == most_module_groups) {
    return malformed("its fat binaries have an absurd variety of targets");
  }
  binary.modules.push_back(std::move(group));
  return {};
}

std::vector<ByteRange> gpu_code_ranges(const std::vector<Section>& sections) {
  std::vector<ByteRange> ranges = sections_named(sections, final_code_section);
  append(ranges, sections_named(sections, relocatable_code_section));
  return ranges;
}

Result<void> add_embedded_fatbins(Binary& binary, const std::vector<Fatbin>& fatbins,
                                  const std::vector<Section>& sections) {
  std::vector<ByteRange> used = sections_named(sections, final_code_section);
  std::vector<ByteRange> spent = sections_named(sections, relocatable_code_section);
  if (used.empty()) {
    used.swap(spent);
  }
  const std::vector<Image> inputs_ptx = shared_ptx(fatbins, spent);
  bool found_any = false;
  for (const Fatbin& fatbin : fatbins) {
    const bool in_code_section = lies_in(fatbin, used);
    found_any = found_any || in_code_section;
    if (!in_code_section && (fatbin.damaged || lies_in(fatbin, spent))) {
      continue;
    }
    auto added = in_code_section ? add_fatbin(binary, with_relinkable_ptx(fatbin, inputs_ptx), true)
                                 : add_fatbin(binary, fatbin, sections.empty());
    if (!added) {
      return added;
    }
  }
  if (!used.empty() && !found_any) {
    return malformed("its section of GPU code holds no fat binary");
  }
  return {};
}

Result<void> add_bare_fatbins(Binary& binary, const std::vector<Fatbin>& fatbins) {
  for (const Fatbin& fatbin : fatbins) {
    if (auto added = add_fatbin(binary, fatbin, true); !added) {
      return added;
    }
  }
  return {};
}

}  // namespace cuready::inspect
