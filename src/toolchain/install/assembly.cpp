#include "toolchain/install/assembly.hpp"

#include <fmt/format.h>

#include "compat/causes.hpp"
#include "toolchain/install/installer_process.hpp"
#include "toolchain/install/trial.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

struct StagedPart {
  PartSpec spec;
  Staging staging;
};

/// nvcc passes its own path to a shell between double quotes, and PATH cannot hold a colon.
Attempt<void> check_home_suits_nvcc(const PartSpec& spec) {
  const ToolchainPart& part = spec.part;
  const std::size_t found = part.directory.find_first_of("$`\"\\:\n");
  if (part.kind == PartKind::cmake || spec.system.platform == Platform::windows ||
      found == std::string::npos) {
    return {};
  }
  return tl::unexpected(
      make_finding("toolchain-path-unusable", {{"directory", path::parent(part.directory)},
                                               {"character", part.directory.substr(found, 1)}}));
}

Attempt<StagedPart> stage_part(Host& host, Console& console, ToolchainStore& store,
                               Installer& installer, PartSpec spec) {
  const auto staging = store.stage(spec.part.name());
  if (!staging) {
    return tl::unexpected(finding_from(staging.error()));
  }
  console.progress(fmt::format("Installing {} with {}", spec.part.name(), spec.part.installer));
  return installer.install(spec, *staging)
      .and_then([&] { return check_part_starts(host, spec, staging->prefix); })
      .map([&](const Version& version) {
        spec.part.version = version;
        spec.part.directory = path::join(path::parent(spec.part.directory), spec.part.name());
        return StagedPart{.spec = spec, .staging = *staging};
      });
}

void point_toolchain_at(const PartSpec& spec, const std::string& prefix, Toolchain& toolchain) {
  const std::string program = main_program(spec.part, prefix, spec.system);
  if (spec.part.kind == PartKind::cuda) {
    toolchain.toolkit.nvcc = program;
    toolchain.toolkit.root = prefix;
    toolchain.toolkit.version = spec.part.version;
  } else if (spec.part.is_compiler()) {
    toolchain.compiler.path = program;
    toolchain.compiler.id.version = spec.part.version;
  }
}

Attempt<void> try_staged_toolchain(Host& host, Console& console, ToolchainStore& store,
                                   std::span<const StagedPart> parts, Toolchain toolchain) {
  const StagedPart* toolkit = nullptr;
  for (const StagedPart& part : parts) {
    point_toolchain_at(part.spec, part.staging.prefix, toolchain);
    toolkit = part.spec.part.kind == PartKind::cuda ? &part : toolkit;
  }
  console.progress("Compiling and linking a kernel with " + describe(toolchain));
  if (toolkit != nullptr) {
    return add_driver_stub(host, toolchain, toolkit->staging).and_then([&] {
      return compile_trial_kernel(host, toolchain, toolkit->spec.part.libraries,
                                  toolkit->staging.work);
    });
  }
  return store.stage("trial").map_error(finding_from).and_then([&](const Staging& scratch) {
    return compile_trial_kernel(host, toolchain, {}, scratch.work);
  });
}

}  // namespace

Attempt<void> assemble(Host& host, Console& console, ToolchainStore& store,
                       const Resolution& resolution, Installation& installation) {
  std::vector<StagedPart> parts;
  for (const ResolvedPart& resolved : resolution.parts) {
    auto staged = check_home_suits_nvcc(resolved.spec).and_then([&] {
      return stage_part(host, console, store, *resolved.installer, resolved.spec);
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
  for (auto& [spec, staging] : parts) {
    if (const auto published = store.publish(staging, spec.part); !published) {
      return as_attempt(published);
    }
    installation.parts.push_back(spec.part);
    if (toolchain) {
      point_toolchain_at(spec, spec.part.directory, *toolchain);
    }
  }
  return {};
}

}  // namespace cuready
