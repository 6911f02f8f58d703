#pragma once

#include "host/host.hpp"
#include "model/environment_recipe.hpp"
#include "model/toolchain.hpp"

namespace cuready {

/// What a Developer Command Prompt for exactly this compiler's toolset has, whatever prompt cuready
/// was started from. It comes from vcvarsall.bat, which takes seconds, and is then cached.
///
/// A cl.exe outside any known Visual Studio gets only its place on PATH.
Result<EnvironmentRecipe> msvc_recipe(Host& host, const Compiler& compiler);

}  // namespace cuready
