#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "host/survey.hpp"
#include "model/visual_studio.hpp"

namespace cuready {

/// From `vswhere -format json`, or from one of the installer's state.json files. It leaves out
/// products that cannot compile, such as Team Explorer. Nothing if the text is neither.
std::optional<std::vector<VisualStudio>> parse_instances(std::string_view json);

/// Every Visual Studio and Build Tools, with nothing yet of what they hold, and their installer.
/// If vswhere does not answer, it goes by the installer's records and the default directories.
void find_instances(Survey& survey, WindowsSetup& windows);

}  // namespace cuready
