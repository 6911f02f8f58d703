#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "host/host.hpp"

// The files among which a build works, as far as their names and dates tell.
namespace cuready::build {

/// By absolute path.
using TreeListing = std::map<std::string, FileInfo, std::less<>>;
using PathSet = std::set<std::string, std::less<>>;

/// The regular files under each of `places`, or the place itself if it is a file. Links, tools' own
/// folders, Python environments and toolkits are left out. Of a home or a temporary directory,
/// which holds much that is no part of the build, only the top is listed.
TreeListing list_build_tree(const HostReader& host, const std::vector<std::string>& places);

/// The build folders and the output files outside `root` that the words of a command name.
std::vector<std::string> places_named_in(const HostReader& host, const std::string& root,
                                         const std::vector<std::string>& words);

/// The folders of the listing that hold a CMake cache.
PathSet cmake_build_folders(const TreeListing& listing);

bool is_under_any(std::string path, const PathSet& folders);

enum class OutputKind : std::uint8_t {
  none,
  /// An object or a static library, which is an input of a link.
  linker_input,
  /// A program, a shared library, a wheel or bare GPU code. Only its bytes can confirm that.
  end_product,
};

OutputKind output_kind(const FileInfo& file, const HostFacts& facts);

/// The file's name up to its first dot, which `k.cu`, `k.o` and `k.cu.o` have in common.
std::string_view stem_of(std::string_view path);

}  // namespace cuready::build
