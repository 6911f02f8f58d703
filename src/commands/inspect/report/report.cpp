#include "commands/inspect/report/report.hpp"

#include <fmt/format.h>

#include "binaries/cuda_version.hpp"
#include "binaries/needs.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

using InspectionRows = std::vector<std::vector<std::string>>;

/// The label stands beside the first line only.
void add_labelled_rows(InspectionRows& rows, const std::string& label,
                       const std::vector<std::string>& lines) {
  constexpr std::size_t most_lines = 16;
  for (std::size_t index = 0; index < std::min(lines.size(), most_lines); ++index) {
    rows.push_back({"", index == 0 ? label : "", lines[index]});
  }
  if (lines.size() > most_lines) {
    rows.push_back({"", "", fmt::format("and {} more; see --json", lines.size() - most_lines)});
  }
}

std::string machine_code_line(const std::vector<inspect::Image>& images) {
  const auto archs = inspect::targets_of(images, inspect::CodeKind::machine_code);
  return archs.empty() ? "none" : join_archs(archs, " ");
}

std::string portable_code_line(const std::vector<inspect::Image>& images, inspect::CodeKind kind) {
  std::vector<std::string> names;
  std::vector<std::string> versions;
  for (const inspect::Image& image : images) {
    if (image.kind == kind) {
      add_once(names, image.arch.compute());
      add_once(versions, image.isa().text());
    }
  }
  if (names.empty() || kind != inspect::CodeKind::ptx) {
    return join(names, " ");
  }
  std::ranges::sort(versions);
  return fmt::format("{} (ISA {})", join(names, " "), join(versions, ", "));
}

std::vector<std::string> module_lines(const inspect::Contents& contents) {
  std::vector<std::string> lines;
  for (const inspect::Binary& binary : contents.binaries) {
    if (binary.modules.empty()) {
      continue;
    }
    const std::string count = counted(inspect::count_modules(binary), "module");
    if (!binary.name.empty()) {
      lines.push_back(fmt::format("{}: {}", binary.name, count));
    } else if (binary.modules.size() > 1) {
      lines.push_back(
          fmt::format("{} with {} different lists of targets", count, binary.modules.size()));
    } else {
      lines.push_back(count);
    }
  }
  return lines;
}

std::string library_line(const inspect::LibraryLoad& load) {
  using enum inspect::LibrarySource;
  std::string line = load.name;
  if (load.source == missing) {
    line += " => not found on this machine";
  } else if (load.source == wheel) {
    line += " => " + load.path;
  } else if (load.source != unchecked) {
    const std::string source = replace_all(to_upper(inspect::name_of(load.source)), "-", "_");
    line += fmt::format(" => {} ({})", load.path, load.source == system ? "system" : source);
  }
  return load.needed_by.empty() ? line : line + ", for " + load.needed_by;
}

std::string contents_table(const inspect::Inspection& inspection) {
  const inspect::Contents& contents = inspection.contents;
  const std::vector<inspect::Image> images = inspect::all_images(contents);
  InspectionRows rows;
  const auto add = [&](const std::string& label, const std::string& value) {
    if (!value.empty()) {
      rows.push_back({"", label, value});
    }
  };
  const std::string ptx = portable_code_line(images, inspect::CodeKind::ptx);
  const auto built_with = inspect::cuda_version_of(contents);
  add("Machine code", machine_code_line(images));
  add("PTX", ptx.empty() ? "none" : ptx);
  add("LTO IR", portable_code_line(images, inspect::CodeKind::lto));
  add_labelled_rows(rows, "Kernels in", module_lines(contents));
  add("CUDA", built_with ? built_with->text() : "");
  add("CPU", join(inspect::cpus_of(contents), ", "));
  if (const auto glibc = inspect::glibc_of(contents)) {
    add("glibc", glibc->text() + " or later");
  }
  std::vector<std::string> libraries;
  for (const inspect::LibraryLoad& load : inspection.libraries) {
    libraries.push_back(library_line(load));
  }
  add_labelled_rows(rows, "Libraries", libraries);
  return format_table(rows);
}

std::string fit_words(const inspect::GpuFit& fit, const DriverFacts& driver) {
  const std::string sm = fit.gpu.arch.sm();
  std::string words =
      fit.gpu.name == sm ? " on " + sm : fmt::format(" on {} ({})", fit.gpu.name, sm);
  if (driver.version) {
    words += " with driver " + driver.version->text();
  } else if (driver.cuda) {
    words += " with a driver for CUDA " + driver.cuda->text();
  }
  return words;
}

std::string verdict_line(Verdict verdict, const std::string& where, const Style& style) {
  if (verdict == Verdict::unknown) {
    return fmt::format("{} {}\n", style.mark(Mark::note), style.bold("Verdict: unknown" + where));
  }
  const bool works = verdict == Verdict::works;
  return fmt::format("{} {}\n", style.mark(works ? Mark::good : Mark::error),
                     style.bold(fmt::format("Verdict: {}{}", name_of(verdict), where)));
}

std::string verdict_lines(const inspect::Inspection& inspection, const Style& style) {
  const bool gpus_decide =
      std::ranges::count(inspection.fits, inspection.verdict, &inspect::GpuFit::verdict) > 0;
  if (!gpus_decide) {
    return verdict_line(inspection.verdict, "", style);
  }
  std::string lines;
  for (const inspect::GpuFit& fit : inspection.fits) {
    std::string where = fit_words(fit, inspection.target.driver);
    if (fit.image) {
      where += fit.image->kind == inspect::CodeKind::ptx
                   ? ", from PTX for " + fit.image->arch.compute()
                   : ", from machine code for " + fit.image->arch.sm();
    }
    lines += verdict_line(fit.verdict, where, style);
  }
  return lines;
}

}  // namespace

Report inspection_report(const inspect::Inspection& inspection, const Style& style) {
  return {.body = fmt::format("{}: {}\n{}", style.bold(inspection.file),
                              inspect::describe(inspection.contents.format),
                              contents_table(inspection)),
          .findings = inspection.findings,
          .closing = verdict_lines(inspection, style),
          .fields = inspection_fields(inspection)};
}

}  // namespace cuready
