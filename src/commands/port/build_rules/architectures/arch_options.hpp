#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "commands/port/build_files/editing.hpp"
#include "commands/port/build_rules/architectures/coverage.hpp"

namespace cuready::port::build {

/// One of nvcc's options that names architectures outright, with no variable in it.
struct ArchOption {
  enum class Form : std::uint8_t {
    gencode,        ///< -gencode arch=compute_35,code=sm_35
    arch,           ///< -arch=sm_35, or Clang's --cuda-gpu-arch
    code,           ///< -code=sm_35,sm_37
    visual_studio,  ///< compute_35,sm_35
  };

  Form form = Form::gencode;
  const Statement* statement = nullptr;
  WordRun words;
  /// Whether those words are the whole option and nothing more, so that they can be removed.
  bool stands_alone = false;
  /// The text of the architecture that is compiled for, and of the list that is embedded. The list
  /// excludes its brackets or quotes. Either may be empty, by the form.
  std::string_view arch_text;
  std::string_view code_text;
  bool is_list_enclosed = false;

  /// Every architecture that it names.
  [[nodiscard]] std::vector<Arch> named() const;
  [[nodiscard]] Embedded embedded() const;
};

std::vector<ArchOption> arch_options_in(const Statement& statement);

}  // namespace cuready::port::build
