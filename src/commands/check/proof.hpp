#pragma once

#include <string>

#include "commands/check/report/result.hpp"
#include "host/host.hpp"
#include "toolchain/payload.hpp"

namespace cuready {

Payload proof_payload();

/// Runs the built proof on one GPU, with keys that it has never seen.
GpuProof run_proof(const HostReader& host, const std::string& program, const Device& device);

/// The finding for a proof that has a `failure`.
Finding proof_finding(const GpuProof& proof, const Inventory& inventory,
                      const Toolchain& toolchain);

}  // namespace cuready
