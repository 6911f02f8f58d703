#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "binaries/contents.hpp"
#include "compat/gpu_rules.hpp"

namespace cuready::inspect {

/// How the driver would get code for a GPU out of one module, from the best way to none.
enum class RouteKind : std::uint8_t {
  machine_code,
  ptx,
  /// The PTX fits the GPU, and the tables cannot say whether the driver reads it.
  ptx_beyond_tables,
  ptx_too_new,
  none,
};

struct Route {
  RouteKind kind = RouteKind::none;
  /// What it would take.
  std::optional<Image> image;

  [[nodiscard]] bool is_open() const { return kind < RouteKind::ptx_too_new; }
};

/// The newest CUDA that the driver supports. Nothing if no driver is known.
std::optional<Version> cuda_of(const DriverFacts& driver);

/// A driver that is not known is taken to be new enough.
Route best_route(const std::vector<Image>& images, Arch gpu, const DriverFacts& driver);

/// Whether the group is code that a program uses only on the GPUs that it fits. Such a group may
/// lack code for a GPU without harm, as long as other modules have some.
bool is_specialised(const ModuleGroup& group, const Binary& binary);

/// Whether the binary is a large one whose modules differ in their targets by design, as
/// cuBLAS's do.
bool picks_by_architecture(const Binary& binary);

}  // namespace cuready::inspect
