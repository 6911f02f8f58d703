#include <array>

#include "port/rules/rules.hpp"

namespace cuready::port {

std::span<const Rule> source_rules() {
  static constexpr auto all = std::to_array<Rule>({
      {"renamed-api", rules::renamed_api},
      {"changed-signature", rules::changed_signature},
      {"device-properties", rules::device_properties},
      {"pointer-attributes", rules::pointer_attributes},
      {"symbol-string", rules::symbol_string},
      {"sync-depth", rules::sync_depth},
      {"needless-call", rules::needless_call},
      {"removed-status", rules::removed_status},
      {"removed-api", rules::removed_api, RuleKind::reports},
      {"device-synchronize", rules::device_synchronize, RuleKind::reports},
      {"built-in-collision", rules::built_in_collision},
      {"self-call", rules::self_call},
      {"launch-bounds", rules::launch_bounds},
      {"spin-wait", rules::spin_wait},
      {"warp-lockstep", rules::warp_lockstep},
      {"warp-order", rules::warp_order},
      {"warp-sync", rules::warp_sync},
      {"experimental-groups", rules::experimental_groups},
      {"missing-mask", rules::missing_mask},
      {"inline-ptx", rules::inline_ptx},
      {"texture-reference", rules::texture_reference},
      {"thrust-internals", rules::thrust_internals},
      {"thrust-names", rules::thrust_names},
      {"lambda-result", rules::lambda_result},
      {"vector-braces", rules::vector_braces},
      {"legacy-cusparse", rules::legacy_cusparse},
      {"cudnn-algorithm", rules::cudnn_algorithm},
      {"cudnn-recurrent", rules::cudnn_recurrent},
      {"cudnn-modes", rules::cudnn_modes},
      {"sample-helpers", rules::sample_helpers},
      {"moved-header", rules::moved_header},
      {"missing-include", rules::missing_include},
      {"stricter-compiler", rules::stricter_compiler},
      {"half-bits", rules::half_bits},
      {"half-member", rules::half_member},
      {"narrow-address", rules::narrow_address},
      {"own-include", rules::own_include},
      {"late-declaration", rules::late_declaration},
      {"newer-standard", rules::newer_standard},
      {"standard-library", rules::standard_library},
      {"missing-return", rules::missing_return},
      {"taken-name", rules::taken_name},
      {"cub-shuffle", rules::cub_shuffle},
      {"macro-clash", rules::macro_clash},
      {"thrust-directive", rules::thrust_directive},
      {"version-guard", rules::version_guard},
      {"both-cublas", rules::both_cublas},
      {"nvrtc-architecture", rules::nvrtc_architecture},
      {"torch-tensor", rules::torch_tensor},
      {"torch-thc", rules::torch_thc},
      {"unchecked-launch", rules::unchecked_launch, RuleKind::reports},
      {"core-table", rules::core_table, RuleKind::reports},
      {"divergent-barrier", rules::divergent_barrier, RuleKind::reports},
      {"active-mask", rules::active_mask, RuleKind::reports},
      {"wide-mask", rules::wide_mask, RuleKind::reports},
      {"lockstep-hazard", rules::lockstep_hazard, RuleKind::reports},
  });
  return all;
}

}  // namespace cuready::port
