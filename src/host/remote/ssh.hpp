#pragma once

#include <span>
#include <string>
#include <string_view>

#include "host/remote/transport.hpp"
#include "model/target.hpp"

namespace cuready::remote {

/// The system's ssh, set to run `words` on the target's login host. They must end in a shell, as
/// {"sh"} and {"srun", "sh"} do. It fails if ssh is `absent`, or rejects its configuration.
///
/// The user's configuration holds, except that host keys are always checked. Where it sets no
/// deadlines and shares no connection, cuready does.
Result<Transport> ssh_transport(Host& local, const Target& target,
                                std::span<const std::string> words, Prompts prompts);

/// `word` as one literal word for sh, csh, fish and zsh alike. It must hold no line feed.
std::string login_shell_quote(std::string_view word);

}  // namespace cuready::remote
