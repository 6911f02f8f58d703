#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/console.hpp"
#include "host/host.hpp"

namespace cuready {

/// The machine that cuready runs on.
std::unique_ptr<Host> open_local_host();
std::unique_ptr<Console> open_local_console();
/// cuready's arguments in UTF-8, without its own name. Windows' `argv` has lost what its code page
/// cannot hold, so there they come from the system.
std::vector<std::string> local_arguments(std::span<char* const> argv);

/// The local host answers AskDriver by starting cuready again with this one argument, upon which
/// `main` must call run_driver_query() and nothing else.
inline constexpr std::string_view driver_query_argument = "--query-driver";
int run_driver_query();

}  // namespace cuready
