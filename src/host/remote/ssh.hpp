#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/remote/transport.hpp"
#include "model/target.hpp"

// The system's OpenSSH. Each function needs a target that has a login host.
namespace cuready::remote {

/// What a user would type to log in there.
std::vector<std::string> ssh_login_words(const Target& target);

/// What the user's configuration says of a host, by keywords in lower case. Some repeat.
using SshSettings = std::multimap<std::string, std::string, std::less<>>;

/// It fails if ssh is `absent`, or rejects its configuration.
Result<SshSettings> ssh_settings(const HostReader& local, const Target& target);

/// Whether a connection is shared with other commands, and outlasts this one by some minutes.
enum class Sharing : std::uint8_t { shared, own };

/// ssh, set to run `words` on the login host. They must end in a shell, as {"sh"} and
/// {"srun", "sh"} do. It fails as ssh_settings() does.
///
/// The user's configuration holds, except that host keys are always checked. Where it sets no
/// deadlines and shares no connection, cuready does.
Result<Transport> ssh_transport(Host& local, const Target& target,
                                std::span<const std::string> words, Prompts prompts,
                                Sharing sharing = Sharing::shared);

/// `word` as one literal word for sh, csh, fish and zsh alike. It must hold no line feed.
std::string login_shell_quote(std::string_view word);

}  // namespace cuready::remote
