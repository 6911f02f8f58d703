#pragma once

#include "host/survey.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// What each installation holds: its toolsets, which become the inventory's compilers, its CMake,
/// and CUDA's MSBuild files. The installations and the toolkits must be known by now.
void examine_visual_studios(Survey& survey, Inventory& inventory);

/// Once those are known: the MSVCs outside them, and which compiler is the default. That is the
/// cl.exe on PATH, or else the one that the newest installation uses.
void probe_default_msvc(Survey& survey, Inventory& inventory);

void probe_windows_sdks(Survey& survey, std::vector<Version>& sdks);

}  // namespace cuready
