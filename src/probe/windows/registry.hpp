#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "host/survey.hpp"
#include "model/inventory.hpp"

// What Windows' registry tells.
namespace cuready {

void probe_windows_release(Survey& survey, System& system);

/// The NVIDIA GPUs that are plugged in, and the release of the kernel driver that holds them.
void probe_display_adapters(Survey& survey, Inventory& inventory);
/// NVIDIA's number within Windows' own: 31.0.15.5161 is 551.61.
std::optional<Version> nvidia_driver_release(std::string_view driver_version);

/// Each toolkit that CUDA's installer has recorded, whether or not it is still there.
void for_each_registered_cuda(
    Survey& survey,
    const std::function<void(const Version& release, const std::string& root)>& handler);

}  // namespace cuready
