#include "commands/new/export_template.hpp"

#include <fmt/format.h>

#include "host/home.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {

std::string template_folder(const HostReader& host, const IdeSetup& setup) {
  if (!setup.studio || !setup.studio->has_ide()) {
    return "";
  }
  // From 2026 on, Visual Studio names its folders by version.
  const Version& version = setup.studio->version;
  const std::string name =
      version.part(0) < 18 ? visual_studio_year(version) : version.first(1).text();
  return path::join(documents_of(host),
                    fmt::format("Visual Studio {}/Templates/ProjectTemplates", name));
}

Result<std::vector<scaffold::SourceText>> template_sources(const HostReader& host,
                                                           const std::string& root,
                                                           const scaffold::ProjectOutline& project,
                                                           const std::vector<FileChange>& planned) {
  constexpr std::size_t most_files = 2000;
  constexpr std::size_t most_bytes = std::size_t{64} << 20U;
  std::vector<scaffold::SourceText> sources;
  std::size_t total = 0;
  for (const std::string& source : project.sources) {
    const FileChange* change =
        find_first(planned, [&](const FileChange& one) { return one.path == source; });
    auto bytes = change != nullptr ? Result<std::string>(*change->after)
                                   : host.ask(ReadFile{.path = path::join(root, source)});
    if (!bytes) {
      return failure(bytes.error());
    }
    total += bytes->size();
    if (total > most_bytes || project.sources.size() > most_files) {
      return failure(
          ErrorKind::usage,
          fmt::format("{} is too large for a template, which holds {} sources and {} at most", root,
                      most_files, format_bytes(most_bytes)));
    }
    sources.push_back({.path = source, .bytes = std::move(*bytes)});
  }
  if (sources.empty()) {
    return failure(ErrorKind::usage, root + " has no source files to make a template of");
  }
  return sources;
}

}  // namespace cuready
