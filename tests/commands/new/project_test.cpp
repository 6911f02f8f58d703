#include "commands/new/scaffold/project.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "util/lists.hpp"

namespace cuready::scaffold {
namespace {

using testing::HasSubstr;

std::string text_of_file(const std::vector<FileChange>& files, std::string_view path) {
  const FileChange* file =
      find_first(files, [&](const FileChange& one) { return one.path == path; });
  return file == nullptr ? "absent" : file->after.value_or("");
}

TEST(Scaffold, AnyTitleGivesASafeProgramName) {
  EXPECT_EQ(program_name_for("R&D \"sort\" 排序 ${x};"), "R-D-sort-x");
  EXPECT_EQ(program_name_for("排序"), "app");
  EXPECT_EQ(program_name_for("test"), "test-app");
  EXPECT_EQ(program_name_for("-v"), "v");
}

TEST(Scaffold, ATitleStaysTextInXml) {
  const auto files = ide_files(Ide::eclipse, {.title = "a<&\"排 @NAME@"}, {});
  EXPECT_THAT(text_of_file(files, ".project"), HasSubstr("<name>a&#60;&#38;&#34;排 @NAME@</name>"));
}

TEST(Scaffold, APathStaysTextInJsonAndYaml) {
  const auto files = ide_files(Ide::vscode, {.program = "a\"\\b"}, {.root = "/c \"d\""});
  const auto launch = nlohmann::json::parse(text_of_file(files, ".vscode/launch.json"));
  EXPECT_EQ(launch["configurations"][0]["program"], "${workspaceFolder}/a\"\\b");
  EXPECT_THAT(text_of_file(files, ".clangd"), HasSubstr("\"--cuda-path=/c \\u0022d\\u0022\""));
}

TEST(Scaffold, EveryJsonFileParses) {
  std::vector<FileChange> files = project_files(Template::sort, "p");
  append(files, ide_files(Ide::vscode, outline_of_new("p", files), {}));
  append(files, ide_files(Ide::vscode, {.uses_cmake = false}, {}));
  std::erase_if(files, [](const FileChange& file) { return !file.path.ends_with(".json"); });
  EXPECT_EQ(files.size(), 9U);
  for (const FileChange& file : files) {
    EXPECT_TRUE(nlohmann::json::accept(*file.after)) << file.path;
  }
}

TEST(Scaffold, EntriesForATargetNameItOrAskForIt) {
  const auto last_task = [](const ProjectOutline& project) {
    const auto files = ide_files(Ide::vscode, project, {});
    return nlohmann::json::parse(text_of_file(files, ".vscode/tasks.json"))["tasks"].back();
  };
  EXPECT_EQ(last_task({.target = {"nano"}})["label"], "run on nano");
  EXPECT_EQ(last_task({.target = {"nano"}})["args"], nlohmann::json({"run", "--on", "nano"}));
  EXPECT_EQ(last_task({.uses_cmake = false})["args"][2], "${input:target}");
  EXPECT_THAT(text_of_file(ide_files(Ide::eclipse, {.title = "p"}, {}), "p-build-on-target.launch"),
              HasSubstr("\"build --on ${string_prompt:target}\""));
}

TEST(Scaffold, VisualStudioGetsOnlyToolsetsThatTheToolkitAccepts) {
  const auto project_for = [](const Version& cuda) {
    return text_of_file(ide_files(Ide::visualstudio, {.title = "p"}, {.version = cuda}),
                        "p.vcxproj");
  };
  EXPECT_THAT(project_for({10, 0}), HasSubstr("'v141'"));
  EXPECT_THAT(project_for({12, 1}), HasSubstr("'v141 v142'"));
  EXPECT_THAT(project_for({13, 0}), HasSubstr("'v142 v143'"));
  EXPECT_THAT(project_for({13, 2}), HasSubstr("'v142 v143 v145'"));
}

}  // namespace
}  // namespace cuready::scaffold
