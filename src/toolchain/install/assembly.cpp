#include "toolchain/install/assembly.hpp"

#include <fmt/format.h>

#include "compat/causes.hpp"
#include "toolchain/install/installer_process.hpp"
#include "toolchain/install/trial.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

struct StagedPart {
  PartOrder order;
  Staging staging;
};

/// nvcc passes its own path to a shell between double quotes, and PATH cannot hold a colon.
Attempt<void> check_home_suits_nvcc(const ToolchainPart& part) {
  const std::size_t found = part.directory.find_first_of("$`\"\\:\n");
  if (part.kind == PartKind::cmake || found == std::string::npos) {
    return {};
  }
  return tl::unexpected(
      make_finding("toolchain-path-unusable", {{"directory", path::parent(part.directory)},
                                               {"character", part.directory.substr(found, 1)}}));
}

Attempt<StagedPart> stage_part(Host& host, Console& console, ToolchainStore& store,
                               Installer& installer, PartOrder order) {
  const auto staging = store.stage(order.part.name());
  if (!staging) {
    return tl::unexpected(finding_from(staging.error()));
  }
  console.progress(fmt::format("Installing {} with {}", order.part.name(), order.part.installer));
  return installer.install(order, *staging)
      .and_then([&] { return check_part_starts(host, order, staging->prefix); })
      .map([&](const Version& version) {
        order.part.version = version;
        order.part.directory = path::join(path::parent(order.part.directory), order.part.name());
        return StagedPart{.order = order, .staging = *staging};
      });
}

void point_toolchain_at(const PartOrder& order, const std::string& prefix, Toolchain& toolchain) {
  const std::string program = main_program(order.part.kind, prefix, order.system);
  if (order.part.kind == PartKind::cuda) {
    toolchain.toolkit.nvcc = program;
    toolchain.toolkit.root = prefix;
    toolchain.toolkit.version = order.part.version;
  } else if (order.part.is_compiler()) {
    toolchain.compiler.path = program;
    toolchain.compiler.id.version = order.part.version;
  }
}

Attempt<void> try_staged_toolchain(Host& host, Console& console, ToolchainStore& store,
                                   std::span<const StagedPart> parts, Toolchain toolchain) {
  const StagedPart* toolkit = nullptr;
  for (const StagedPart& part : parts) {
    point_toolchain_at(part.order, part.staging.prefix, toolchain);
    toolkit = part.order.part.kind == PartKind::cuda ? &part : toolkit;
  }
  console.progress("Compiling and linking a kernel with " + describe(toolchain));
  if (toolkit != nullptr) {
    return add_driver_stub(host, toolchain, toolkit->staging).and_then([&] {
      return compile_trial_kernel(host, toolchain, toolkit->order.part.libraries,
                                  toolkit->staging.work);
    });
  }
  return store.stage("trial").map_error(finding_from).and_then([&](const Staging& scratch) {
    return compile_trial_kernel(host, toolchain, {}, scratch.work);
  });
}

}  // namespace

Attempt<void> assemble(Host& host, Console& console, ToolchainStore& store,
                       const Purchase& purchase, Installation& installation) {
  std::vector<StagedPart> parts;
  for (const PartOrder& order : purchase.orders) {
    auto staged = check_home_suits_nvcc(order.part).and_then([&] {
      return stage_part(host, console, store, *purchase.installer, order);
    });
    if (!staged) {
      return tl::unexpected(staged.error());
    }
    parts.push_back(std::move(*staged));
  }
  std::optional<Toolchain>& toolchain = installation.toolchain;
  if (toolchain) {
    if (auto tried = try_staged_toolchain(host, console, store, parts, *toolchain); !tried) {
      return tried;
    }
  }
  for (auto& [order, staging] : parts) {
    if (const auto published = store.publish(staging, order.part); !published) {
      return as_attempt(published);
    }
    installation.parts.push_back(order.part);
    if (toolchain) {
      point_toolchain_at(order, order.part.directory, *toolchain);
    }
  }
  return {};
}

}  // namespace cuready
