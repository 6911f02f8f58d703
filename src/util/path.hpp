#pragma once

#include <string>
#include <string_view>

// Paths as text, never looked up on a disk. They are UTF-8 with `/` between names for every
// target, Windows included ("C:/Program Files", and "//?/UNC/server/share" on its network).
namespace cuready::path {

bool is_absolute(std::string_view path);
/// `relative` under `base`, or `relative` itself if it is absolute.
std::string join(std::string_view base, std::string_view relative);
/// "/a/b" gives "/a", "/a" gives "/", and "a" gives "".
std::string parent(std::string_view path);
std::string_view file_name(std::string_view path);
/// With its dot: "a/b.cu" gives ".cu". A name's leading dot starts no extension.
std::string_view extension(std::string_view path);
/// Resolves ".", ".." and repeated slashes.
std::string normalise(std::string_view path);
/// Whether `path` is `directory` or lies under it. Both must be normalised.
bool is_within(std::string_view path, std::string_view directory);
/// `path` as seen from `directory` if it lies under it, else `path` unchanged.
std::string relative_to(std::string_view path, std::string_view directory);

/// A path as Windows' users, programs and registry spell it, in the form above. Not normalised.
std::string from_windows(std::string_view native);
/// With backslashes, for a command line, a variable or a message on Windows.
std::string to_windows(std::string_view path);

}  // namespace cuready::path
