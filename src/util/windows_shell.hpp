#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// On Windows a program gets one line, and splits it into words itself.
namespace cuready {

/// A line that CommandLineToArgvW and Microsoft's C library split back into exactly `words`.
std::string windows_join(std::span<const std::string> words);

/// No quoting hides a percent sign on cmd.exe's command line, so a variable that holds one stands
/// in its place. The host sets it for each command that names it.
inline constexpr std::string_view percent_variable = "CUREADY_PERCENT";

/// `word` as one literal word on cmd.exe's command line, without delayed expansion. No such line
/// can hold a line end.
std::string cmd_quote(std::string_view word);

/// The command that has cmd.exe run `line`, exactly as it stands.
std::vector<std::string> cmd_line(std::string line);
/// Whether `words` came from cmd_line(), so that the last is the line.
bool is_cmd_line(std::span<const std::string> words);

}  // namespace cuready
