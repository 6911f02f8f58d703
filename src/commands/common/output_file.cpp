#include "commands/common/output_file.hpp"

#include <fmt/format.h>

#include "commands/common/saved_output.hpp"
#include "compat/causes.hpp"
#include "host/folders.hpp"
#include "util/path.hpp"

namespace cuready::cli {

void OutputFile::declare(Options& options, const std::string& name, const std::string& help) {
  const auto read = [this](const std::string& text) -> Result<void> {
    if (text.empty()) {
      return failure(ErrorKind::usage, "the file's name is empty");
    }
    path_ = text;
    return {};
  };
  options.option(name, read, help);
}

Result<void> OutputFile::check(const HostReader& host) const {
  if (!is_wanted()) {
    return {};
  }
  // The file itself if it exists, or else the directory in which its path would be begun.
  const std::string file = absolute_path(host.facts(), path_);
  std::string place = file;
  auto info = host.ask(StatFile{place});
  while (!info && place != path::parent(place)) {
    place = path::parent(place);
    info = host.ask(StatFile{place});
  }
  const auto refuse = [&](std::string_view problem) {
    return failure(ErrorKind::usage, fmt::format("cannot write {}: {} {}", path_, place, problem));
  };
  if (info && (info->kind == FileKind::directory) == (place == file)) {
    return refuse(place == file ? "is a directory" : "is not a directory");
  }
  if (info && !info->writable) {
    return refuse("is read-only");
  }
  return {};
}

void OutputFile::write(Context& context, const std::function<std::string()>& contents,
                       Report& report) const {
  if (!is_wanted()) {
    return;
  }
  if (const auto written = write_named_file(context, path_, contents())) {
    context.console.progress("Wrote " + path_);
  } else {
    report.findings.insert(report.findings.begin(), finding_from(written.error()));
  }
}

}  // namespace cuready::cli
