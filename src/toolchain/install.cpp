#include "toolchain/install.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compat/pytorch_rules.hpp"
#include "host/folders.hpp"
#include "probe/machine.hpp"
#include "toolchain/install/assembly.hpp"
#include "toolchain/install/candidates.hpp"
#include "toolchain/install/libraries.hpp"
#include "toolchain/prepare.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

bool provides_library(const ToolchainPart& part, const LibraryRequest& wanted) {
  return std::ranges::any_of(part.libraries, [&](const LibraryRequest& library) {
    return library.name == wanted.name && (!wanted.version || library == wanted);
  });
}

/// One run of the installer, from taking the store to the result.
class InstallSession {
 public:
  /// A dry run takes no lock and writes nothing.
  static Result<InstallSession> begin(Host& host, Console& console, bool dry_run) {
    auto store = dry_run ? std::unique_ptr<ToolchainStore>() : ToolchainStore::open(host, console);
    if (!store) {
      return failure(store.error());
    }
    return InstallSession(host, console, std::move(*store));
  }

  /// The toolkit is installed again if it lacks a library, with those that it has.
  [[nodiscard]] PartSpecs specs_for(const InstallCandidate& candidate,
                                    std::vector<LibraryRequest> libraries,
                                    const System& system) const {
    const Toolchain& toolchain = candidate.toolchain;
    ToolchainPart toolkit{.kind = PartKind::cuda, .version = toolchain.toolkit.version.release()};
    const ToolchainPart* old = find_installed(PartKind::cuda, toolkit.version);
    const bool lacks_library = std::ranges::any_of(libraries, [&](const LibraryRequest& library) {
      return old == nullptr || !provides_library(*old, library);
    });
    toolkit.libraries = std::move(libraries);
    for (const LibraryRequest& library : old != nullptr ? old->libraries : toolkit.libraries) {
      if (!provides_library(toolkit, {.name = library.name}) &&
          has(installable_library_names(), library.name)) {
        toolkit.libraries.push_back(library);
      }
    }
    PartSpecs specs;
    if (candidate.lacks_toolkit() || lacks_library) {
      specs.push_back(spec_of(toolkit, toolchain.archs, system));
    }
    if (candidate.lacks_compiler()) {
      const CompilerId& id = toolchain.compiler.id;
      const PartKind kind = id.family == CompilerFamily::clang ? PartKind::clang : PartKind::gcc;
      specs.push_back(spec_of({.kind = kind, .version = id.version}, {}, system));
    }
    return specs;
  }

  /// Asking again for a CMake that is installed makes it the one in use.
  Result<PartSpecs> specs_for_cmake(const std::optional<Version>& version, const System& system) {
    if (!version) {
      return PartSpecs();
    }
    if (const ToolchainPart* old = find_installed(PartKind::cmake, *version)) {
      return (store_ ? store_->renew(*old) : Result<void>()).map([] { return PartSpecs(); });
    }
    return PartSpecs{spec_of({.kind = PartKind::cmake, .version = *version}, {}, system)};
  }

  /// `candidates` is empty, or has one for each alternative.
  Installation finish(std::span<const PartSpecs> alternatives,
                      std::span<const InstallCandidate> candidates, const Inventory& inventory) {
    Installation installation{.dry_run = store_ == nullptr};
    const auto done = resolve_parts(*host_, *console_, alternatives, inventory)
                          .and_then([&](const Resolution& found) {
                            if (!candidates.empty()) {
                              installation.toolchain = candidates[found.alternative].toolchain;
                              installation.findings = candidates[found.alternative].findings;
                            }
                            return carry_out(found, installation);
                          });
    if (!done) {
      installation.toolchain.reset();
      installation.findings = {done.error()};
    }
    append(installation.findings, store_ ? store_->notes() : std::vector<Finding>());
    return installation;
  }

 private:
  InstallSession(Host& host, Console& console, std::unique_ptr<ToolchainStore> store)
      : host_(&host),
        console_(&console),
        store_(std::move(store)),
        installed_(installed_parts(host)) {}

  [[nodiscard]] const ToolchainPart* find_installed(PartKind kind, const Version& version) const {
    return find_first(installed_, [&](const ToolchainPart& part) {
      return part.kind == kind && part.version.is_within(version);
    });
  }

  [[nodiscard]] PartSpec spec_of(ToolchainPart part, const std::vector<Arch>& archs,
                                 const System& system) const {
    part.directory = path::join(folders_of(host_->facts()).toolchains(), part.name());
    return {.part = std::move(part), .archs = archs, .system = system};
  }

  Attempt<void> carry_out(const Resolution& resolution, Installation& installation) {
    for (const auto& [spec, installer] : resolution.parts) {
      if (store_) {
        console_->progress(fmt::format("{}: {}", spec.part.name(), describe_download(spec.part)));
      } else {
        installation.parts.push_back(spec.part);
      }
    }
    return store_ ? assemble(*host_, *console_, *store_, resolution, installation)
                  : Attempt<void>();
  }

  Host* host_;
  Console* console_;
  std::unique_ptr<ToolchainStore> store_;
  std::vector<ToolchainPart> installed_;
};

InstallCandidates candidates_for(Preparation preparation, const InstallRequest& request) {
  if (!request.any_toolkit_will_do || !request.libraries.empty()) {
    std::erase_if(preparation.inventory.toolkits, [](const Toolkit& toolkit) {
      return !has(toolkit.origins, ToolkitOrigin::cuready);
    });
  }
  // Packages are chosen by release.
  if (auto& cuda = preparation.request.cuda) {
    cuda = cuda->first(2);
  } else if (const auto torch = cuda_of_active_torch(preparation.inventory);
             torch && !request.any_toolkit_will_do) {
    // Another major version would install, and build no extension for this PyTorch.
    ToolchainRequest for_torch = preparation.request;
    for_torch.cuda = torch->first(1);
    if (auto suitable = install_candidates(preparation.inventory, for_torch);
        !suitable.fitting.empty()) {
      return suitable;
    }
  }
  return install_candidates(preparation.inventory, preparation.request);
}

}  // namespace

Result<Installation> install_toolchain(Host& host, Console& console, const std::string& directory,
                                       const InstallRequest& request) {
  auto session = InstallSession::begin(host, console, request.dry_run);
  const auto preparation =
      session.and_then([&](const auto&) { return prepare(host, directory, request.toolchain); });
  if (!preparation) {
    return failure(preparation.error());
  }
  const InstallCandidates candidates = candidates_for(*preparation, request);
  if (candidates.fitting.empty() && candidates.objections.empty()) {
    return failure(ErrorKind::usage,
                   fmt::format("CUDA {} is no release from 8.0 on that cuready knows",
                               preparation->request.cuda.value_or(Version()).text()));
  }
  if (candidates.fitting.empty()) {
    return Installation{.dry_run = request.dry_run, .findings = candidates.objections};
  }
  const System& system = preparation->inventory.system;
  return session->specs_for_cmake(request.cmake, system).map([&](const PartSpecs& cmake) {
    std::vector<PartSpecs> alternatives;
    for (const InstallCandidate& candidate : candidates.fitting) {
      alternatives.push_back(session->specs_for(candidate, request.libraries, system));
      append(alternatives.back(), cmake);
    }
    return session->finish(alternatives, candidates.fitting, preparation->inventory);
  });
}

Result<Installation> install_cmake(Host& host, Console& console, const Version& cmake,
                                   bool dry_run) {
  auto session = InstallSession::begin(host, console, dry_run);
  if (!session) {
    return failure(session.error());
  }
  const Inventory inventory = probe_gpus(host);
  return session->specs_for_cmake(cmake, inventory.system).map([&](const PartSpecs& specs) {
    return session->finish(std::span(&specs, 1), {}, inventory);
  });
}

}  // namespace cuready
