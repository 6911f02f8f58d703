#include "commands/common/subject.hpp"

#include <utility>
#include <vector>

#include "host/folders.hpp"
#include "host/typed_path.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

std::string option_words(const std::string& name, const std::string& value) {
  return value.empty() ? "" : name + " " + shell_quote(value);
}

std::string spaced(std::vector<std::string> phrases) {
  std::erase(phrases, "");
  return join(phrases, " ");
}

CauseValues given_options(const ToolchainRequest& request) {
  const std::string cuda = option_words("--cuda", text_of(request.cuda));
  const std::string compiler =
      option_words("--compiler", request.compiler ? request.compiler->text() : "");
  const std::string arch = option_words("--arch", join_archs(request.archs, ","));
  return {{"given", spaced({cuda, compiler, arch})},
          {"given_cuda", cuda},
          {"given_compiler", compiler},
          {"given_arch", arch}};
}

}  // namespace

void Subject::set_project(const HostFacts& local, const std::string& directory) {
  const std::string root = absolute_path(local, directory);
  project = root == local.working_directory ? "" : typed_path(local, root);
}

void Subject::adopt_targets_choice(const std::optional<Toolchain>& chosen) {
  if (!on.empty() && chosen) {
    toolchain.cuda = chosen->toolkit.version.release();
    toolchain.archs = chosen->archs;
  }
}

CauseValues Subject::values() const {
  CauseValues values = given_options(toolchain);
  values.insert({{"on", on}, {"project", project}});
  std::erase_if(values, [](const auto& entry) { return entry.second.empty(); });
  return values;
}

std::string Subject::options() const {
  return spaced({on, given_options(toolchain).at("given")});
}

Report addressed_to(const Subject& subject, Report report) {
  const CauseValues values = subject.values();
  for (Finding& finding : report.findings) {
    finding = with_values(std::move(finding), values);
  }
  return report;
}

}  // namespace cuready::cli
