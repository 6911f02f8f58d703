#pragma once

#include <vector>

#include "binaries/fatbin.hpp"
#include "binaries/headers.hpp"

// From the fat binaries found in a file to the modules that matter when it runs.
namespace cuready::inspect {

/// Adds to the group with the same images, or starts one.
Result<void> add_modules(Binary& binary, ModuleGroup group);

/// The sections that are meant for fat binaries.
std::vector<ByteRange> gpu_code_ranges(const std::vector<Section>& sections);

/// Adds the fat binaries of a host binary. Damage in a section that is meant for them is an error;
/// elsewhere it is taken for data that happens to look like one.
Result<void> add_embedded_fatbins(Binary& binary, const std::vector<Fatbin>& fatbins,
                                  const std::vector<Section>& sections);

/// Adds those of a file that holds nothing else.
Result<void> add_bare_fatbins(Binary& binary, const std::vector<Fatbin>& fatbins);

}  // namespace cuready::inspect
