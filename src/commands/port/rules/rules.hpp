#pragma once

#include "commands/port/engine/rule.hpp"

/// The rules for C, C++ and CUDA files. Each has its own file, and a row in docs/port-rules.md.
namespace cuready::port::rules {

Changes renamed_api(const Context& context);
Changes changed_signature(const Context& context);
Changes device_properties(const Context& context);
Changes pointer_attributes(const Context& context);
Changes symbol_string(const Context& context);
Changes sync_depth(const Context& context);
Changes needless_call(const Context& context);
Changes removed_status(const Context& context);
Changes removed_api(const Context& context);
Changes device_synchronize(const Context& context);
Changes built_in_collision(const Context& context);
Changes self_call(const Context& context);
Changes launch_bounds(const Context& context);
Changes spin_wait(const Context& context);
Changes warp_lockstep(const Context& context);
Changes warp_order(const Context& context);
Changes warp_sync(const Context& context);
Changes experimental_groups(const Context& context);
Changes missing_mask(const Context& context);
Changes inline_ptx(const Context& context);
Changes texture_reference(const Context& context);
Changes thrust_internals(const Context& context);
Changes lambda_result(const Context& context);
Changes vector_braces(const Context& context);
Changes thrust_names(const Context& context);
Changes legacy_cusparse(const Context& context);
Changes cudnn_algorithm(const Context& context);
Changes cudnn_recurrent(const Context& context);
Changes cudnn_modes(const Context& context);
Changes sample_helpers(const Context& context);
Changes moved_header(const Context& context);
Changes missing_include(const Context& context);
Changes stricter_compiler(const Context& context);
Changes half_bits(const Context& context);
Changes half_member(const Context& context);
Changes narrow_address(const Context& context);
Changes own_include(const Context& context);
Changes late_declaration(const Context& context);
Changes newer_standard(const Context& context);
Changes standard_library(const Context& context);
Changes missing_return(const Context& context);
Changes taken_name(const Context& context);
Changes cub_shuffle(const Context& context);
Changes cub_in_place(const Context& context);
Changes macro_clash(const Context& context);
Changes thrust_directive(const Context& context);
Changes version_guard(const Context& context);
Changes both_cublas(const Context& context);
Changes nvrtc_architecture(const Context& context);
Changes torch_tensor(const Context& context);
Changes torch_thc(const Context& context);
Changes unchecked_launch(const Context& context);
Changes core_table(const Context& context);
Changes cub_storage(const Context& context);
Changes divergent_barrier(const Context& context);
Changes active_mask(const Context& context);
Changes wide_mask(const Context& context);
Changes lockstep_hazard(const Context& context);

}  // namespace cuready::port::rules
