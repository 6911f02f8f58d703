#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "binaries/headers.hpp"
#include "binaries/libraries.hpp"
#include "model/inventory.hpp"

namespace cuready::inspect {

/// The headers of the ELF file at each path, or nothing where there is none.
using HeaderLookup =
    std::function<std::vector<std::optional<BinaryHeaders>>(const std::vector<std::string>& paths)>;

/// The CUDA libraries that glibc's loader would load for the binary at the absolute `path`, with
/// those that other libraries bring in. Nothing is run. The order of search is ld.so(8)'s: RPATH
/// (also that of whatever led here, and only without a RUNPATH), LD_LIBRARY_PATH, RUNPATH, then
/// the system's directories.
std::vector<LibraryLoad> trace_loader(const Binary& binary, const std::string& path,
                                      const Inventory& inventory, const HeaderLookup& look_up);

}  // namespace cuready::inspect
