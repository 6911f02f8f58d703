#include "commands/check/check.hpp"

#include "build/explain_log.hpp"
#include "commands/check/proof.hpp"
#include "compat/causes.hpp"
#include "diagnosis/diagnose.hpp"
#include "util/lists.hpp"

namespace cuready {
namespace {

void fail_at(CheckResult& result, const std::string& stage, const std::vector<Finding>& findings) {
  if (!result.failure && has_error(findings)) {
    result.failure = {.stage = stage, .reason = ranked(findings).front().summary};
  }
}

void prove_on_gpus(Host& host, const BuiltPayload& built, CheckResult& result) {
  const Inventory& inventory = result.diagnosis.inventory;
  for (const Device& device : inventory.driver.devices) {
    const GpuProof& proof = result.gpus.emplace_back(run_proof(host, built.path, device));
    if (!proof.failure) {
      continue;
    }
    result.findings.push_back(proof_finding(proof, inventory, *result.diagnosis.choice.toolchain));
    result.failure = result.failure ? result.failure : proof.failure;
    if (!proof.greeting && proof.failure->cuda_error == 0) {
      forget_payload(host, built);
    }
  }
}

void build_and_prove(Host& host, Console& console, CheckResult& result) {
  const Inventory& inventory = result.diagnosis.inventory;
  const Payload proof = suited_to(proof_payload(), inventory);
  const BuiltPayload built =
      build_payload(host, console, proof, *result.diagnosis.choice.toolchain);
  if (!built.log.empty()) {
    append(result.findings, errors_in(built.log, host, &inventory));
  }
  append(result.findings, built.findings);
  fail_at(result, "compile", result.findings);
  if (!built.path.empty()) {
    result.build = {.cached = built.cached, .duration = built.duration};
    prove_on_gpus(host, built, result);
  }
}

}  // namespace

CheckResult check_machine(Host& host, Console& console, const Preparation& preparation,
                          bool require_gpu) {
  CheckResult result{.diagnosis = diagnose(preparation.inventory, preparation.request)};
  const Inventory& inventory = result.diagnosis.inventory;
  result.findings = findings_of(result.diagnosis);
  if (require_gpu && !has_nvidia_gpu(inventory)) {
    std::erase_if(result.findings, [](const auto& note) { return note.id == "no-driver-present"; });
    result.findings.insert(result.findings.begin(),
                           make_finding("no-driver-present", {{"no_gpu", "machine"}},
                                        {"--require-gpu asks for a run on a GPU"}));
  }
  if (inventory.driver.devices.empty() && (require_gpu || has_nvidia_gpu(inventory))) {
    fail_at(result, "driver", result.findings);
  }
  fail_at(result, "toolchain", result.findings);
  if (!result.failure) {
    build_and_prove(host, console, result);
  }
  result.findings = ranked(result.findings);
  if (!result.failure) {
    result.outcome = result.gpus.empty() ? CheckOutcome::built : CheckOutcome::pass;
  }
  return result;
}

}  // namespace cuready
