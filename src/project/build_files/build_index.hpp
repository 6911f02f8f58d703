#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "project/build_files/build_file.hpp"
#include "project/build_files/tool.hpp"

namespace cuready::project {

/// The build files of a tree, and how variables flow between them. The tree must outlive it
/// unchanged. No conditional is evaluated: a variable may have any value that it is ever given.
class BuildIndex {
 public:
  explicit BuildIndex(const SourceTree& tree);

  /// The project's own, without copies of CMake's CUDA modules.
  [[nodiscard]] const std::deque<BuildFile>& files() const { return files_; }
  /// Every statement whose words can reach a compiler, file by file.
  [[nodiscard]] const std::vector<const BuildStatement*>& active() const { return active_; }

  /// This alone may still be asked after the tree has changed.
  [[nodiscard]] bool holds(std::string_view path) const { return by_path_.contains(path); }

  /// The files that share variables with `file`, itself included.
  [[nodiscard]] const std::vector<const BuildFile*>& scope_of(const BuildFile& file) const;
  /// The statements that set a variable, as seen from `file`.
  [[nodiscard]] std::vector<const BuildStatement*> settings(const BuildFile& file,
                                                            std::string_view variable) const;
  /// The words that `text` may stand for. A reference to an unknown variable stays as written.
  [[nodiscard]] std::vector<std::string> expand(const BuildFile& file, std::string_view text) const;
  /// The first compiler among those words. `text` must be a view of the file's bytes.
  [[nodiscard]] std::optional<Tool> first_tool_in(const BuildFile& file,
                                                  std::string_view text) const;
  /// Whether `file` may take part in compiling the tree's file `source`.
  [[nodiscard]] bool may_compile(const BuildFile& file, std::string_view source) const;

 private:
  using Settings = std::map<std::string_view, std::vector<const BuildStatement*>>;
  using Inclusions = std::map<const BuildFile*, std::vector<const BuildFile*>>;

  void add_file(const SourceFile& source, SourceKind language);
  void follow_includes(const SourceTree& tree);
  void share_scopes(const Inclusions& includes);
  void expand_into(std::string& result, const BuildFile& file, std::string_view text,
                   std::vector<std::string_view>& open) const;

  std::deque<BuildFile> files_;
  std::vector<const BuildStatement*> active_;
  std::map<std::string, const BuildFile*, std::less<>> by_path_;
  std::map<const BuildFile*, Settings> settings_;
  Inclusions scopes_;
  /// All CMake files are one scope.
  std::vector<const BuildFile*> cmake_files_;
  Settings cmake_settings_;
  /// Thousands of commands may start with one variable, and several rules ask about each.
  mutable std::map<std::pair<const BuildFile*, std::string_view>, std::optional<Tool>> tools_;
};

/// Whether the file is a copy of FindCUDA.cmake or of one of its helpers.
bool is_copied_cmake_module(std::string_view path);

}  // namespace cuready::project
