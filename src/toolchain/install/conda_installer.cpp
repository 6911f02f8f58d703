#include <fmt/format.h>

#include <array>

#include "toolchain/install/conda_solution.hpp"
#include "toolchain/install/installer.hpp"
#include "toolchain/install/installer_process.hpp"
#include "toolchain/install/libraries.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// The packages of a part. The first gives it its version.
std::vector<std::string> conda_packages(const PartSpec& spec) {
  const ToolchainPart& part = spec.part;
  const std::string_view platform = spec.system.cpu == "aarch64" ? "linux-aarch64" : "linux-64";
  const std::string version = part.version.text();
  if (part.kind == PartKind::cmake) {
    return {"cmake=" + version};
  }
  // Programs must run on this machine's glibc, and old toolkits cannot parse a new one's headers.
  const Version glibc = std::min(spec.system.glibc.value_or(Version{2, 17}), Version{2, 34});
  const std::string sysroot = fmt::format("sysroot_{}<={}", platform, glibc.release().text());
  if (part.kind == PartKind::gcc) {
    return {fmt::format("gxx_impl_{}={}", platform, version), sysroot};
  }
  if (part.kind == PartKind::clang) {
    // Clang borrows a GCC's C++ library, and every nvcc from 12.0 on can parse GCC 12's.
    return {"clangxx=" + version, fmt::format("gxx_impl_{}<13", platform), sysroot};
  }
  // Unlike cuda-nvcc, cuda-nvcc-impl brings no host compiler. The driver package has -lcuda's stub.
  std::vector<std::string> packages = {"cuda-nvcc-impl=" + version,
                                       "cuda-version=" + part.version.release().text(),
                                       fmt::format("cuda-driver-dev_{}", platform)};
  for (const LibraryRequest& library : part.libraries) {
    std::vector<std::string> names = installable_library(library.name).conda;
    names.front() += replace_all(version_limit(library, spec.archs), "==", "=");
    append(packages, std::move(names));
  }
  return packages;
}

/// cuDNN and NCCL land beside the toolkit. Builds look for them inside it.
Result<void> link_into_toolkit(Host& host, const std::string& prefix) {
  const auto targets = host.ask(FindFiles{prefix, "targets/*/include"});
  if (!targets || targets->empty()) {
    return {};
  }
  const std::string target = path::parent(targets->front().path);
  for (const char* pattern : {"include/cudnn*", "include/nccl*", "lib/libcudnn*", "lib/libnccl*"}) {
    const auto files = host.ask(FindFiles{prefix, pattern});
    for (const FileInfo& file : files.value_or(std::vector<FileInfo>())) {
      const std::string name = path::relative_to(file.path, prefix);
      if (host.ask(StatFile{path::join(target, name)})) {
        continue;
      }
      if (auto linked = host.make_link(path::join(target, name), "../../../" + name); !linked) {
        return linked;
      }
    }
  }
  return {};
}

/// In the compiler's settings files that match `pattern`, replaces `prefix` by `directory`, with a
/// backslash before whatever would end the word there.
Result<void> correct_prefix_in(Host& host, const std::string& pattern, const std::string& prefix,
                               std::string directory) {
  for (const std::string special : {" ", "'", "%", "{", "}", ";", "|"}) {
    directory = replace_all(directory, special, "\\" + special);
  }
  const auto files = host.ask(FindFiles{prefix, pattern});
  for (const FileInfo& file : files.value_or(std::vector<FileInfo>())) {
    auto written = host.ask(ReadFile{file.path}).and_then([&](const std::string& settings) {
      return host.write_file(file.path, replace_all(settings, prefix, directory));
    });
    if (!written) {
      return written;
    }
  }
  return {};
}

/// conda writes the prefix unquoted into GCC's specs, as where programs find libstdc++, and into
/// Clang's configuration, as its sysroot. Only the second is needed before the part is published.
Result<void> correct_compiler_settings(Host& host, const std::string& prefix,
                                       const std::string& directory) {
  return correct_prefix_in(host, "lib/gcc/*/*/*specs", prefix, directory).and_then([&] {
    return correct_prefix_in(host, "bin/*.cfg", prefix, prefix);
  });
}

class CondaInstaller final : public Installer {
 public:
  CondaInstaller(Host& host, Console& console, std::string program)
      : host_(&host),
        console_(&console),
        program_(std::move(program)),
        name_(path::file_name(program_)) {}

  Attempt<std::optional<ToolchainPart>> offer(const PartSpec& spec) override {
    if (spec.part.kind == PartKind::cuda && spec.part.version.part(0) < 12) {
      return std::nullopt;
    }
    Command command = create(spec, spec.part.directory + ".unused");
    append(command.words, {"--dry-run", "--json"});
    Outcome outcome = host_->ask(command);
    const CondaSolution solution = parse_conda_solution(outcome.out);
    if (outcome.succeeded()) {
      return offered_part(spec, solution);
    }
    outcome.out = solution.messages;
    if (solution.is_unsatisfiable && !tells_of_lost_network(outcome.out + outcome.err)) {
      return std::nullopt;
    }
    return tl::unexpected(installer_failure(name_, outcome));
  }

  Attempt<void> install(const PartSpec& spec, const Staging& staging) override {
    return run_installer(*host_, *console_, create(spec, staging.prefix), name_).and_then([&] {
      return as_attempt(spec.part.is_compiler()
                            ? correct_compiler_settings(*host_, staging.prefix, spec.part.directory)
                            : link_into_toolkit(*host_, staging.prefix));
    });
  }

 private:
  [[nodiscard]] Command create(const PartSpec& spec, const std::string& prefix) const {
    Command command{
        .words = {program_, "create", "-y", "-p", prefix, "--override-channels", "-c",
                  "conda-forge"},
        // cuready judges the driver itself, and its prefixes are not environments to activate.
        .environment = {{"CONDA_OVERRIDE_CUDA", ""}, {"CONDA_REGISTER_ENVS", "false"}},
        .deadline = std::chrono::minutes(15)};
    if (name_ == "conda") {
      command.words.emplace_back("--no-default-packages");
    }
    append(command.words, conda_packages(spec));
    return command;
  }

  [[nodiscard]] ToolchainPart offered_part(const PartSpec& spec,
                                           const CondaSolution& solution) const {
    ToolchainPart part = spec.part;
    part.installer = name_;
    part.bytes = solution.download_bytes;
    const std::string main_package = conda_packages(spec).front();
    for (const CondaSolution::Package& package : solution.packages) {
      if (main_package.starts_with(package.name + "=")) {
        part.version = Version::parse(package.version).value_or(part.version);
      }
    }
    return part;
  }

  Host* host_;
  Console* console_;
  std::string program_;
  std::string name_;
};

}  // namespace

std::unique_ptr<Installer> find_conda_installer(Host& host, Console& console) {
  auto program = first_on_path(host, std::array{"micromamba", "mamba", "conda"});
  // Shell integration makes these functions, and may leave the program itself off PATH.
  for (const char* name : {"MAMBA_EXE", "CONDA_EXE"}) {
    const std::string named = variable(host.facts().environment, name);
    if (!program && !named.empty() && host.ask(StatFile{named})) {
      program = named;
    }
  }
  return program ? std::make_unique<CondaInstaller>(host, console, *program) : nullptr;
}

}  // namespace cuready
