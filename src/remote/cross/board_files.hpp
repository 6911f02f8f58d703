#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "host/host.hpp"
#include "model/toolkit.hpp"

// Which of a board's files a cross build needs.
namespace cuready::cross {

struct BoardFile {
  /// For a link: the absolute path on the board at which its chain ends. Otherwise "".
  std::string link_target;
  std::uint64_t size = 0;
  /// Changes whenever the file or the link does.
  std::string state;
};

/// By absolute, normalised path. No path leads through one of the links.
using BoardFiles = std::map<std::string, BoardFile, std::less<>>;

/// The places on a board that hold headers and libraries.
struct BoardPlaces {
  /// Those that exist.
  std::vector<FileInfo> roots;
  /// The toolkit's two directories, with links resolved.
  std::string cuda_headers;
  std::string cuda_libraries;
  /// Changes when a package is installed, or a file is added to one of the roots.
  std::string state;
};

/// One round trip. A board that lacks one that every build needs is `absent`, and the message is
/// that path.
Result<BoardPlaces> find_board_places(const HostReader& board, const Toolkit& toolkit, int gcc);

/// Everything in those places that a compiler or a linker may read, and what its links lead to.
Result<BoardFiles> list_board_files(const HostReader& board, const BoardPlaces& places);

}  // namespace cuready::cross
