#include "toolchain/report.hpp"

#include <fmt/format.h>

#include "diagnosis/report.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

using ToolchainRows = std::vector<std::vector<std::string>>;

std::vector<std::string> library_names(const ToolchainPart& part) {
  std::vector<std::string> names;
  for (const LibraryRequest& library : part.libraries) {
    names.push_back(library.text());
  }
  return names;
}

std::string part_title(const ToolchainPart& part) {
  const std::string libraries = join(library_names(part), ", ");
  return part.name() + (libraries.empty() ? "" : " with " + libraries);
}

Json parts_json(std::span<const ToolchainPart> parts) {
  Json list = Json::array();
  for (const ToolchainPart& part : parts) {
    list.push_back(json_of(part));
  }
  return list;
}

std::string toolchain_section(std::string_view title, const ToolchainRows& rows,
                              const Style& style) {
  return fmt::format("{}\n{}", style.bold(title), rows.empty() ? "   none\n" : format_table(rows));
}

void list_toolkits(const Inventory& inventory, const ToolchainChoice& choice, const Style& style,
                   Report& report) {
  ToolchainRows rows;
  Json& list = report.fields["toolkits"] = Json::array();
  for (const Toolkit& toolkit : inventory.toolkits) {
    const bool is_chosen = choice.toolchain && choice.toolchain->toolkit.nvcc == toolkit.nvcc;
    rows.push_back(
        {is_chosen ? "*" : " ", "CUDA " + toolkit.version.text(), toolkit.root, toolkit.problem});
    list.push_back({{"version", toolkit.version.text()},
                    {"root", toolkit.root},
                    {"nvcc", toolkit.nvcc},
                    {"problem", toolkit.problem},
                    {"chosen", is_chosen}});
  }
  report.body += toolchain_section("Toolkits", rows, style);
}

void list_compilers(const Inventory& inventory, const ToolchainChoice& choice, const Style& style,
                    Report& report) {
  ToolchainRows rows;
  Json& list = report.fields["compilers"] = Json::array();
  for (const Compiler& compiler : inventory.compilers) {
    const bool is_chosen = choice.toolchain && choice.toolchain->compiler.path == compiler.path;
    rows.push_back({is_chosen ? "*" : " ", compiler.id.display(), compiler.path,
                    std::string(first_line(compiler.problem))});
    list.push_back({{"compiler", compiler.id.text()},
                    {"path", compiler.path},
                    {"problem", compiler.problem},
                    {"chosen", is_chosen}});
  }
  report.body += "\n" + toolchain_section("Host compilers", rows, style);
}

/// `exec` and `toolchain use` see only this machine's toolkits.
ToolchainRows uses_of_toolkit(const std::string& release, std::string_view on) {
  const std::string check = suggested_command("check --cuda " + release, on);
  if (!on.empty()) {
    return {{" ", "Prove it:", check},
            {" ", "Build with it:", suggested_command("build --cuda " + release, on)}};
  }
  return {{" ", "Prove it:", check},
          {" ", "Build with it:", fmt::format("cuready exec --cuda {} -- make", release)},
          {" ", "Pin it in a project:", "cuready toolchain use " + release}};
}

std::string installation_closing(const Installation& installation, const Style& style,
                                 std::string_view on) {
  const auto& toolchain = installation.toolchain;
  if (installation.dry_run) {
    return fmt::format("Dry run: nothing was changed.{}\n",
                       toolchain ? " The toolchain would be " + describe(*toolchain) + "." : "");
  }
  if (!toolchain) {
    return "`cuready exec`, `env` and `build` now put that CMake first.\n";
  }
  const ToolchainRows uses = uses_of_toolkit(toolchain->toolkit.version.release().text(), on);
  return fmt::format("{} {} compiled and linked a kernel.\n{}", style.mark(Mark::good),
                     describe(*toolchain), format_table(uses));
}

}  // namespace

Json json_of(const ToolchainPart& part) {
  return {{"name", part.name()},
          {"kind", name_of(part.kind)},
          {"version", part.version.text()},
          {"libraries", library_names(part)},
          {"installer", part.installer},
          {"bytes", part.bytes},
          {"directory", part.directory}};
}

Report toolchain_list_report(const Inventory& inventory, const ToolchainChoice& choice,
                             std::span<const ToolchainPart> installed, const Style& style,
                             std::string_view on) {
  Report report;
  list_toolkits(inventory, choice, style, report);
  list_compilers(inventory, choice, style, report);
  ToolchainRows rows;
  for (const ToolchainPart& part : installed) {
    rows.push_back({" ", part_title(part), format_bytes(part.bytes), "by " + part.installer});
  }
  report.body += "\n" + toolchain_section("Installed by cuready", rows, style);
  report.fields["installed"] = parts_json(installed);
  report.fields["toolchain"] = json_of(choice.toolchain);
  report.closing =
      choice.toolchain
          ? fmt::format("* is chosen here: {}\n", describe(*choice.toolchain))
          : fmt::format("Nothing fits here. `{}` says why, and `{}` installs what does.\n",
                        suggested_command("doctor", on),
                        suggested_command("toolchain install", on));
  return report;
}

Report with_installed_parts(Report report, const Installation& installation) {
  std::string lines;
  for (const ToolchainPart& part : installation.parts) {
    lines += installation.dry_run
                 ? fmt::format("Would install {} in {} with {}: {}\n", part_title(part),
                               part.directory, part.installer, describe_download(part))
                 : fmt::format("Installed {} in {} ({})\n", part_title(part), part.directory,
                               format_bytes(part.bytes));
  }
  const bool needs_gap = !lines.empty() && !report.body.empty();
  report.body.insert(0, printable(lines) + (needs_gap ? "\n" : ""));
  report.fields["installed"] = parts_json(installation.parts);
  return report;
}

Report installation_report(const Installation& installation, const Style& style,
                           std::string_view on) {
  Report report{.findings = installation.findings,
                .fields = {{"dry_run", installation.dry_run},
                           {"toolchain", json_of(installation.toolchain)}}};
  if (!has_error(installation.findings)) {
    report.body = installation.parts.empty() ? "All that it takes is installed already.\n" : "";
    report.closing = installation_closing(installation, style, on);
  }
  return with_installed_parts(std::move(report), installation);
}

}  // namespace cuready
