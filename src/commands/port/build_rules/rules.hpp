#pragma once

#include "commands/port/build_files/build_index.hpp"
#include "commands/port/build_files/editing.hpp"
#include "commands/port/engine/rule.hpp"

// One rule a file, each named after its id. docs/port.md says what each does.
namespace cuready::port::build {

Changes absent_autotools(const Context& context);
Changes arch_default(const Context& context);
Changes arch_flags(const Context& context);
Changes arch_leftover(const Context& context);
Changes arch_lists(const Context& context);
Changes arch_pieces(const Context& context);
Changes arch_scraping(const Context& context);
Changes arch_selector(const Context& context);
Changes cccl_include(const Context& context);
Changes cmake_location(const Context& context);
Changes cmake_minimum(const Context& context);
Changes copied_findcuda(const Context& context);
Changes copied_header(const Context& context);
Changes cxx_standard(const Context& context);
Changes host_compiler(const Context& context);
Changes host_standard(const Context& context);
Changes link_order(const Context& context);
Changes link_runtime(const Context& context);
Changes needed_flag(const Context& context);
Changes output_folder(const Context& context);
Changes outside_include(const Context& context);
Changes private_cub_copy(const Context& context);
Changes private_cub_path(const Context& context);
Changes private_thrust(const Context& context);
Changes removed_library(const Context& context);
Changes removed_option(const Context& context);
Changes sample_search(const Context& context);
Changes toolkit_path(const Context& context);
Changes toolkit_variable(const Context& context);
Changes toolkit_version(const Context& context);
Changes version_ladder(const Context& context);
Changes version_test(const Context& context);
Changes warnings_as_errors(const Context& context);

}  // namespace cuready::port::build
