#include "toolchain/environment/msvc.hpp"

#include <fmt/format.h>

#include <array>
#include <tuple>

#include "host/conventions.hpp"
#include "host/folders.hpp"
#include "util/encoding.hpp"
#include "util/fingerprint.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// The first line of a cached environment, and of the variables in vcvarsall.bat's output.
constexpr std::string_view msvc_listing_header = "cuready-msvc-environment-1";

/// What vcvarsall.bat may see: Windows' own variables. An earlier Developer Command Prompt's would
/// lead it to that prompt's toolset, and end up in its lists.
constexpr std::array<std::string_view, 19> windows_variables = {"ALLUSERSPROFILE",
                                                                "APPDATA",
                                                                "COMMONPROGRAMFILES",
                                                                "COMMONPROGRAMFILES(X86)",
                                                                "COMSPEC",
                                                                "LOCALAPPDATA",
                                                                "OS",
                                                                "PATHEXT",
                                                                "PROCESSOR_ARCHITECTURE",
                                                                "PROGRAMDATA",
                                                                "PROGRAMFILES",
                                                                "PROGRAMFILES(X86)",
                                                                "PROGRAMW6432",
                                                                "SYSTEMDRIVE",
                                                                "SYSTEMROOT",
                                                                "TEMP",
                                                                "TMP",
                                                                "USERPROFILE",
                                                                "WINDIR"};

constexpr std::array<std::string_view, 5> msvc_lists = {"EXTERNAL_INCLUDE", "INCLUDE", "LIB",
                                                        "LIBPATH", "PATH"};

std::string system32_of(const HostFacts& facts) {
  const std::string root = path_variable(facts, "SYSTEMROOT");
  return path::join(root.empty() ? "C:/Windows" : root, "System32");
}

Command vcvarsall_command(const HostFacts& facts, const MsvcToolset& toolset) {
  // With /u the listing is in UTF-16, whatever the code page. The path is in a variable so that
  // cmd.exe takes nothing in it for its own syntax.
  const std::string line =
      fmt::format(R"("%CUREADY_VCVARSALL%" amd64 -vcvars_ver={}&& echo {}&& set)",
                  toolset.version.text(), msvc_listing_header);
  Command command{.words = {system32_of(facts) + "/cmd.exe", "/d", "/u", "/s", "/c", line},
                  .directory = system32_of(facts),
                  .deadline = std::chrono::minutes(2)};
  for (const auto& [name, value] : facts.environment) {
    if (!has(windows_variables, name)) {
      command.environment[name] = std::nullopt;
    }
  }
  command.environment["PATH"] = path::to_windows(system32_of(facts));
  command.environment["CUREADY_VCVARSALL"] = path::to_windows(toolset.vcvarsall());
  command.environment["VSCMD_SKIP_SENDTELEMETRY"] = "1";
  return command;
}

/// Whether the script set it for a build to use, and not cmd.exe or cuready for their own ends.
bool is_msvc_variable(std::string_view name) {
  return !name.empty() && !name.starts_with("__") && !name.starts_with("CUREADY_") &&
         name != "PROMPT" && name != "VSCMD_SKIP_SENDTELEMETRY" && !has(windows_variables, name);
}

/// `listing` is the header, and then what `set` prints.
EnvironmentRecipe read_msvc_listing(const HostFacts& facts, std::string_view listing) {
  EnvironmentRecipe recipe;
  for (const std::string_view line : split_lines(listing)) {
    const std::string name(line.substr(0, line.find('=')));
    const std::string key = to_upper(name);
    if (name.size() == line.size() || !is_msvc_variable(key)) {
      continue;
    }
    const std::string value(line.substr(name.size() + 1));
    if (has(msvc_lists, key)) {
      recipe.leading[key] = path_list({{key, value}}, key, ';');
    } else {
      recipe.values[name] = value;
    }
  }
  std::erase(recipe.leading["PATH"], system32_of(facts));
  std::erase_if(recipe.leading, [](const auto& list) { return list.second.empty(); });
  return recipe;
}

/// The script reports many a failure only in words, and ends with status 0.
bool finds_toolset(const EnvironmentRecipe& recipe, const MsvcToolset& toolset) {
  const auto headers = recipe.leading.find("INCLUDE");
  return headers != recipe.leading.end() &&
         std::ranges::any_of(headers->second, [&](const std::string& directory) {
           return contains(directory, "/" + toolset.version.text() + "/");
         });
}

Error vcvarsall_failure(const MsvcToolset& toolset, const Outcome& outcome, std::string_view said) {
  const auto lines = split_lines(said);
  const auto* complaint = find_first(lines, [](auto line) { return contains(line, "ERROR"); });
  const std::string reason = outcome.succeeded() ? "it left INCLUDE without that toolset's headers"
                                                 : "it " + outcome.describe();
  return {.kind = ErrorKind::failed,
          .message = fmt::format("{} cannot set up MSVC {}: {}; repair the installation in the "
                                 "Visual Studio Installer",
                                 path::to_windows(toolset.vcvarsall()), toolset.version.text(),
                                 complaint != nullptr ? trim(*complaint) : reason)};
}

Result<std::string> ask_vcvarsall(const HostReader& host, const MsvcToolset& toolset) {
  const Outcome outcome = host.ask(vcvarsall_command(host.facts(), toolset));
  // The programs that the script runs do not write UTF-16, and may leave an odd number of bytes.
  std::string wide_header;
  for (const char letter : msvc_listing_header) {
    wide_header += {letter, '\0'};
  }
  const std::size_t start = std::min(outcome.out.find(wide_header), outcome.out.size());
  std::string listing = decode_text("\xFF\xFE" + outcome.out.substr(start));
  if (outcome.succeeded() && finds_toolset(read_msvc_listing(host.facts(), listing), toolset)) {
    return listing;
  }
  std::string said = outcome.out.substr(0, start) + outcome.err;
  std::erase(said, '\0');
  return failure(vcvarsall_failure(toolset, outcome, said));
}

/// Its name changes with an update of Visual Studio, and when a Windows SDK comes or goes.
std::string msvc_cache_file(const HostReader& host, const MsvcToolset& toolset) {
  const std::string kits = path_variable(host.facts(), "PROGRAMFILES(X86)") + "/Windows Kits";
  Fingerprint key;
  key.add(toolset.installation).add(toolset.visual_studio.text());
  // Such a folder is added with CMake, Ninja, ATL or another component that the script looks for.
  for (const auto& found : host.ask_each<FindFiles>(
           {{kits, "*/Include/*"},
            {toolset.installation, "Common7/Tools/vsdevcmd/ext/*"},
            {toolset.installation, fmt::format("VC/Tools/MSVC/{}/*", toolset.version.text())}})) {
    for (const FileInfo& file : found.value_or(std::vector<FileInfo>())) {
      key.add(file.path);
    }
  }
  return fmt::format("{}/msvc/{}-{}.txt", folders_of(host.facts()).cache, toolset.version.text(),
                     key.text());
}

}  // namespace

Result<EnvironmentRecipe> msvc_recipe(Host& host, const Compiler& compiler) {
  if (!compiler.msvc) {
    return EnvironmentRecipe{.leading = {{"PATH", {path::parent(compiler.path)}}}};
  }
  const MsvcToolset& toolset = *compiler.msvc;
  const std::string cache = msvc_cache_file(host, toolset);
  const std::string cached = host.ask(ReadFile{cache}).value_or("");
  if (auto recipe = read_msvc_listing(host.facts(), cached);
      first_line(cached) == msvc_listing_header && finds_toolset(recipe, toolset)) {
    return recipe;
  }
  return ask_vcvarsall(host, toolset).map([&](const std::string& listing) {
    // Without the cache, the only loss is time.
    std::ignore = host.write_file(cache, listing);
    return read_msvc_listing(host.facts(), listing);
  });
}

}  // namespace cuready
