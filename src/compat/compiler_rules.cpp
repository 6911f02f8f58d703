#include "compat/compiler_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compat/gpu_rules.hpp"
#include "compat/releases.hpp"
#include "compat/table.hpp"
#include "compat/visual_studio.hpp"
#include "util/lists.hpp"

namespace cuready {
namespace {

const toml::table& compiler_table() {
  static const toml::table table = embedded_toml("data/compilers.toml");
  return table;
}

/// The first release of `tool` ("gcc", "cmake"...) for a C++ standard, if the table has one.
std::optional<Version> first_with_standard(std::string_view tool, int standard) {
  for (const TomlView row : toml_tables(compiler_table()["standard"])) {
    if (row["std"].value_or(0) == standard) {
      return optional_version(row[tool]);
    }
  }
  return std::nullopt;
}

const std::optional<Version>& newest_accepted(const CompilerLimits& limits, CompilerFamily family) {
  if (family == CompilerFamily::gcc) {
    return limits.gcc_max;
  }
  return family == CompilerFamily::clang ? limits.clang_max : limits.msvc_max;
}

/// The oldest CUDA that the C++ library of this MSVC accepts.
Version first_cuda_of_msvc_library(const Version& msvc) {
  Version needed;
  for (const TomlView row : toml_tables(compiler_table()["msvc_library"])) {
    if (msvc >= required_version(row["msvc"])) {
      needed = required_version(row["first_cuda"]);
    }
  }
  return needed;
}

/// The first later release that accepts the compiler, and that the compiler accepts.
std::string first_release_accepting(const CompilerId& compiler, const Version& after) {
  for (const CudaRelease& release : cuda_releases()) {
    const auto& limit = newest_accepted(release.limits, compiler.family);
    if (release.version > after && limit && !compiler.version.exceeds(*limit)) {
      const bool is_msvc = compiler.family == CompilerFamily::msvc;
      return std::max(release.version,
                      is_msvc ? first_cuda_of_msvc_library(compiler.version) : Version())
          .text();
    }
  }
  return "";
}

std::vector<Finding> check_version_gate(const Toolkit& toolkit, const CompilerId& compiler,
                                        CauseValues values) {
  const CompilerLimits& limits = toolkit.limits;
  const auto& limit = newest_accepted(limits, compiler.family);
  if (!limit) {
    return {beyond_tables(fmt::format("{} with CUDA {}", compiler.display(), values["cuda"]))};
  }
  if (compiler.family == CompilerFamily::msvc && limits.msvc_min &&
      limits.msvc_min->exceeds(compiler.version)) {
    values["limit"] = limits.msvc_min->text();
    return {make_finding("msvc-too-old", values)};
  }
  if (!compiler.version.exceeds(*limit)) {
    return {};
  }
  values["limit"] = limit->text();
  values["toolset"] = toolset_up_to(newest_msvc(toolkit).value_or(*limit));
  values["first_cuda"] = first_release_accepting(compiler, toolkit.version);
  const CompilerId newest{.family = compiler.family, .version = *limit};
  return {make_finding(fmt::format("{}-too-new", name_of(compiler.family)), values,
                       {limits.header.empty() ? ""
                                              : fmt::format("{} allows {} at most", limits.header,
                                                            newest.display())})};
}

/// A fix that came with an update of a release: people call it 10.1.2, and nvcc 10.1.243.
struct ToolkitUpdate {
  Version nvcc;
  int number = 0;
};

const std::vector<ToolkitUpdate>& toolkit_updates() {
  static const std::vector<ToolkitUpdate> updates =
      read_rows(compiler_table(), "update", [](TomlView row) {
        return ToolkitUpdate{required_version(row["nvcc"]), row["number"].value_or(0)};
      });
  return updates;
}

/// Null if `nvcc` is no update that the table has.
const ToolkitUpdate* find_update(const Version& nvcc) {
  return find_first(toolkit_updates(), [&](const ToolkitUpdate& row) { return row.nvcc == nvcc; });
}

/// A release that is named alone stands for its last update.
bool is_older_than(const Version& cuda, const Version& needed) {
  if (!names_update(cuda)) {
    return needed.exceeds(cuda);
  }
  const ToolkitUpdate* update = cuda.release() == needed.release() ? find_update(needed) : nullptr;
  return update != nullptr ? cuda.part(2) < update->number : needed.exceeds(cuda.release());
}

std::vector<Finding> check_msvc_library(const Toolkit& toolkit, const Version& msvc,
                                        CauseValues values) {
  const Version needed = first_cuda_of_msvc_library(msvc);
  if (!is_older_than(toolkit.version, needed)) {
    return {};
  }
  values["first_cuda"] = needed.text();
  if (const auto newest = newest_msvc(toolkit)) {
    values["toolset"] = toolset_up_to(*newest);
  }
  return {make_finding("msvc-stl-needs-newer-cuda", values)};
}

/// The first nvcc since 11.4 that reads the std::function of GCC 11's library.
Version first_cuda_of_gcc11_library() {
  return required_version(compiler_table()["gcc11_library"]["first_cuda"]);
}

bool has_gcc11_library(const Compiler& compiler) {
  const CompilerId& id = compiler.id;
  const int own = id.family == CompilerFamily::gcc ? id.version.part(0) : 0;
  return compiler.libstdcxx.value_or(own) == 11;
}

bool mistranslates_gcc11_library(const Version& cuda) {
  return cuda >= Version{11, 4} && is_older_than(cuda, first_cuda_of_gcc11_library());
}

}  // namespace

std::optional<Version> newest_msvc(const Toolkit& toolkit) {
  for (const TomlView row : toml_tables(compiler_table()["msvc_library"])) {
    if (toolkit.limits.msvc_max &&
        is_older_than(toolkit.version, required_version(row["first_cuda"]))) {
      const Version refusing = required_version(row["msvc"]);
      return std::min(*toolkit.limits.msvc_max, {refusing.part(0), refusing.part(1) - 1});
    }
  }
  return toolkit.limits.msvc_max;
}

std::vector<Finding> check_compiler(const Toolkit& toolkit, const Compiler& compiler,
                                    const CauseValues& known) {
  const CompilerId& id = compiler.id;
  CauseValues values = known;
  values["cuda"] = toolkit.version.release().text();
  values["compiler"] = id.display();
  std::vector<Finding> findings;
  if (id.version.size() > 0) {
    findings = check_version_gate(toolkit, id, values);
  }
  const auto by_library = id.family == CompilerFamily::msvc
                              ? check_msvc_library(toolkit, id.version, values)
                              : std::vector<Finding>();
  if (has_error(findings)) {
    if (!by_library.empty()) {
      findings.front().evidence.emplace_back(
          "Microsoft's C++ library refuses this CUDA too (STL1002), so "
          "-allow-unsupported-compiler would not help");
    }
    return findings;
  }
  append(findings, by_library);
  if (has_gcc11_library(compiler) && mistranslates_gcc11_library(toolkit.version)) {
    findings.push_back(make_finding("gcc11-std-function-packs", values));
  }
  if (compiler.glibc) {
    append(findings, check_glibc(toolkit, *compiler.glibc, values));
  }
  return findings;
}

std::vector<Finding> check_update(const Version& cuda, const CompilerId& compiler) {
  Version needed = has_gcc11_library({.id = compiler}) ? first_cuda_of_gcc11_library() : Version();
  if (compiler.family == CompilerFamily::msvc) {
    needed = first_cuda_of_msvc_library(compiler.version);
  }
  const ToolkitUpdate* update = find_update(needed);
  if (update == nullptr || cuda.size() > 2 || cuda != needed.release()) {
    return {};
  }
  return {make_finding("needs-toolkit-update", {{"compiler", compiler.display()},
                                                {"cuda", cuda.text()},
                                                {"update", std::to_string(update->number)},
                                                {"nvcc", needed.text()}})};
}

std::vector<Finding> check_glibc(const Toolkit& toolkit, const Version& glibc, CauseValues known) {
  if (!toolkit.limits.glibc_max || !glibc.exceeds(*toolkit.limits.glibc_max)) {
    return {};
  }
  known["cuda"] = toolkit.version.release().text();
  known["glibc"] = glibc.text();
  const auto releases = cuda_releases();
  if (const CudaRelease* fixed = find_first(releases, [&](const CudaRelease& release) {
        return !release.limits.glibc_max || !glibc.exceeds(*release.limits.glibc_max);
      })) {
    known["first_cuda"] = fixed->version.text();
  }
  return {make_finding("glibc-cospi-noexcept", known)};
}

std::vector<Finding> check_standard(const Version& cuda, const std::optional<CompilerId>& compiler,
                                    int standard) {
  CauseValues values = {{"cuda", cuda.release().text()}, {"std", fmt::format("{:02}", standard)}};
  if (const CudaRelease* release = find_release(cuda);
      release != nullptr && standard > release->standard) {
    const auto releases = cuda_releases();
    const CudaRelease* first =
        find_first(releases, [&](const CudaRelease& row) { return row.standard >= standard; });
    values["first_cuda"] = first != nullptr ? first->version.text() : "";
    return {make_finding("cxx-standard-too-new", values)};
  }
  if (!compiler || compiler->version.size() == 0) {
    return {};
  }
  values["compiler"] = compiler->display();
  const auto first = first_with_standard(name_of(compiler->family), standard);
  if (first && first->exceeds(compiler->version)) {
    values["needed_compiler"] = CompilerId{.family = compiler->family, .version = *first}.text();
    return {make_finding("standard-too-new-for-compiler", values)};
  }
  if (standard == 11 && cuda.is_within({12}) &&
      compiler->is_within({.family = CompilerFamily::gcc, .version = {14}})) {
    return {make_finding("gcc14-cxx11-type-traits", values)};
  }
  return {};
}

std::vector<Finding> check_cmake_targets(const Version& cmake, std::span<const Arch> targets) {
  const Version needed = cmake.part(0) < 4 ? Version{3, 31, 8} : Version{4, 0, 2};
  const Arch* family =
      find_first(targets, [](Arch target) { return target.suffix == Arch::Suffix::family; });
  if (family == nullptr || !needed.exceeds(cmake)) {
    return {};
  }
  const CauseValues values = {
      {"cmake", cmake.text()}, {"needed", needed.text()}, {"feature", family->sm()}};
  return {with_severity(make_finding("cmake-too-old", values), Severity::error)};
}

std::vector<Finding> check_cmake(const Version& cmake, const std::optional<Version>& cuda,
                                 std::optional<int> standard) {
  std::vector<Finding> findings;
  const auto require = [&](const std::optional<Version>& needed, const std::string& feature) {
    if (findings.empty() && needed && needed->exceeds(cmake)) {
      findings.push_back(make_finding(
          "cmake-too-old",
          {{"cmake", cmake.text()}, {"needed", needed->text()}, {"feature", feature}}));
    }
  };
  if (standard) {
    require(first_with_standard("cmake", *standard), fmt::format("C++{} in CUDA files", *standard));
  }
  require(Version{3, 8}, "CUDA as a language");
  if (cuda && cuda->part(0) >= 10 && Version{3, 12, 2}.exceeds(cmake)) {
    findings.push_back(
        with_severity(make_finding("findcuda-cublas-device",
                                   {{"cmake", cmake.text()}, {"cuda", cuda->release().text()}}),
                      Severity::warning));
  }
  return findings;
}

}  // namespace cuready
