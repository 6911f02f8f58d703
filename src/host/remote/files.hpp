#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "host/remote/link.hpp"

// Questions about files as scripts for data/remote/requests.sh, and their answers from the reply.
// Paths must be absolute.
namespace cuready::remote {

/// Each gives one part, but for a tree, which gives two.
std::string read_script(const std::string& path, std::uint64_t offset, std::uint64_t count);
std::string stat_script(const std::string& path);
std::string find_script(const FindFiles& question);
std::string list_script(const ListTree& question);

Result<std::string> read_answer(const std::string& path, Part part);

/// The files that a batch has named, from the part that cr_describe adds at its end.
class NamedFiles {
 public:
  explicit NamedFiles(const Part& details);

  [[nodiscard]] StatFile::Answer stat_answer(const std::string& path, const Part& part) const;
  [[nodiscard]] FindFiles::Answer find_answer(const FindFiles& question, const Part& part) const;
  [[nodiscard]] ListTree::Answer list_answer(const ListTree& question, const Part& root,
                                             const Part& listing) const;

 private:
  /// Nothing for a link to nothing, or a file that has just gone.
  [[nodiscard]] std::optional<FileInfo> info_of(std::string_view path, bool is_link) const;

  std::map<std::string, FileInfo, std::less<>> files_;
};

}  // namespace cuready::remote
