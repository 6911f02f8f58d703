#pragma once

#include "host/host.hpp"

namespace cuready::native {

/// The command as it is run for a question, which must load nothing from the folder that the user
/// happens to be in. Compilers, Python and Windows' loader all search the working directory, so
/// one that names none gets the system's. Inherited search paths lose their relative entries.
Command neutral_command(Command command, const HostFacts& facts);

}  // namespace cuready::native
