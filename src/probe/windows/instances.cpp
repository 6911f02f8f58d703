#include "probe/windows/instances.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <nlohmann/json.hpp>

#include "host/conventions.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

constexpr std::array compiling_editions = {"Community", "Professional", "Enterprise", "BuildTools",
                                           "WDExpress"};

std::string json_text_at(const nlohmann::json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

/// Display names are localised, so only the product's id and version count.
std::optional<VisualStudio> instance_from(const nlohmann::json& record) {
  const std::string product = record.contains("product") ? json_text_at(record["product"], "id")
                                                         : json_text_at(record, "productId");
  const std::string edition(split(product, '.').back());
  const std::string root = path::from_windows(json_text_at(record, "installationPath"));
  const auto version = Version::parse(json_text_at(record, "installationVersion"));
  if (!version || !path::is_absolute(root) ||
      (!edition.empty() && !has(compiling_editions, edition))) {
    return std::nullopt;
  }
  return VisualStudio{
      .root = path::normalise(root),
      .version = *version,
      .edition = edition,
      .is_complete = !record.contains("isComplete") || record["isComplete"] != false};
}

/// A record can outlive its directory, and two sources can spell one directory differently.
void add_instance(Survey& survey, const VisualStudio& found, std::vector<VisualStudio>& studios) {
  survey.ask(StatFile{found.root}, [found, &studios](const StatFile::Answer& directory) {
    if (directory && std::ranges::count(studios, directory->real_path, &VisualStudio::root) == 0) {
      studios.emplace_back(found).root = directory->real_path;
      std::ranges::stable_sort(studios, std::greater{}, &VisualStudio::version);
    }
  });
}

/// From a directory's name: "2019", or from Visual Studio 2026 on, "18".
std::optional<Version> release_named(std::string_view name) {
  for (int release = 15; release <= 17; ++release) {
    if (visual_studio_year({release}) == name) {
      return Version{release};
    }
  }
  const auto number = parse_integer(name);
  return number >= 18 && number < 100 ? std::optional(Version{*number}) : std::nullopt;
}

void search_default_directories(Survey& survey, std::vector<VisualStudio>& studios) {
  for (const char* name : {"PROGRAMFILES", "PROGRAMFILES(X86)"}) {
    const std::string top = path_variable(survey.facts(), name) + "/Microsoft Visual Studio";
    survey.for_each({top, "*/*/VC/Tools"}, [&survey, &studios](const FileInfo& tools) {
      const std::string root = path::parent(path::parent(tools.path));
      if (const auto release = release_named(path::file_name(path::parent(root)))) {
        add_instance(
            survey,
            {.root = root, .version = *release, .edition = std::string(path::file_name(root))},
            studios);
      }
    });
  }
}

void search_without_vswhere(Survey& survey, std::vector<VisualStudio>& studios) {
  const std::string records =
      path_variable(survey.facts(), "PROGRAMDATA") + "/Microsoft/VisualStudio/Packages/_Instances";
  survey.for_each({records, "*/state.json"}, [&survey, &studios](const FileInfo& record) {
    survey.if_readable(record.path, [&survey, &studios](const std::string& text) {
      for (const VisualStudio& found :
           parse_instances(text).value_or(std::vector<VisualStudio>())) {
        add_instance(survey, found, studios);
      }
    });
  });
  // A round later, so that a record, which tells more, is the one kept.
  survey.after_round([&survey, &studios] { search_default_directories(survey, studios); });
}

}  // namespace

std::optional<std::vector<VisualStudio>> parse_instances(std::string_view json) {
  auto records = nlohmann::json::parse(without_bom(json), nullptr, false);
  if (records.is_object()) {
    records = nlohmann::json::array({std::move(records)});
  }
  if (!records.is_array()) {
    return std::nullopt;
  }
  std::vector<VisualStudio> studios;
  for (const nlohmann::json& record : records) {
    if (auto studio = instance_from(record)) {
      studios.push_back(std::move(*studio));
    }
  }
  return studios;
}

void find_instances(Survey& survey, WindowsSetup& windows) {
  const std::string installer =
      path_variable(survey.facts(), "PROGRAMFILES(X86)") + "/Microsoft Visual Studio/Installer";
  // The later match is the one kept. Early installers have only the first.
  for (const char* name : {"vs_installer.exe", "setup.exe"}) {
    survey.for_each({installer, name},
                    [&windows](const FileInfo& program) { windows.installer = program.path; });
  }
  // Without -products, vswhere leaves out the Build Tools.
  const Command vswhere{.words = {installer + "/vswhere.exe", "-all", "-prerelease", "-products",
                                  "*", "-format", "json", "-utf8"}};
  survey.ask(vswhere, [&survey, &studios = windows.visual_studios](const Outcome& answer) {
    const auto listed = answer.succeeded() ? parse_instances(answer.out) : std::nullopt;
    if (!listed || listed->empty()) {
      search_without_vswhere(survey, studios);
      return;
    }
    for (const VisualStudio& found : *listed) {
      add_instance(survey, found, studios);
    }
  });
}

}  // namespace cuready
