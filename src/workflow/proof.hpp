#pragma once

#include <string>

#include "host/host.hpp"
#include "model/check_result.hpp"
#include "workflow/payload.hpp"

namespace cuready {

Payload proof_payload();

/// Runs the built proof on one GPU, with keys that it has never seen.
GpuProof run_proof(const HostReader& host, const std::string& program, const Device& device);

/// The finding for a proof that has a `failure`.
Finding proof_finding(const GpuProof& proof, const Inventory& inventory,
                      const Toolchain& toolchain);

}  // namespace cuready
