#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/arch.hpp"
#include "project/build_files/build_file.hpp"

namespace cuready::project {

/// The machine code and the PTX that a build embeds.
struct Embedded {
  std::vector<Arch> machine_code;
  std::vector<Arch> ptx;

  void add(const Embedded& more);
};

/// One of nvcc's options that names architectures outright, with no variable in it.
struct ArchOption {
  enum class Form : std::uint8_t {
    gencode,        ///< -gencode arch=compute_35,code=sm_35
    arch,           ///< -arch=sm_35, or Clang's --cuda-gpu-arch
    code,           ///< -code=sm_35,sm_37
    visual_studio,  ///< compute_35,sm_35
  };

  Form form = Form::gencode;
  const BuildStatement* statement = nullptr;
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

std::vector<ArchOption> arch_options_in(const BuildStatement& statement);

}  // namespace cuready::project
