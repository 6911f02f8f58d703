#include <algorithm>

#include "binaries/gpu_fit.hpp"
#include "binaries/read.hpp"
#include "commands/setup/steps.hpp"
#include "output/json.hpp"
#include "util/json_parser.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::setup {
namespace {

/// The answer of payload/setup/prove.py. A crash is an answer with an "error" too.
Json ask_python(SetupContext& context, std::vector<std::string> arguments,
                const std::string& directory) {
  std::vector<std::string> words = {context.venv.python(), "-I", context.venv.state("prove.py")};
  append(words, std::move(arguments));
  const Outcome outcome = context.run(std::move(words), directory);
  for (const std::string_view line : split_lines(outcome.out)) {
    if (outcome.succeeded() && line.starts_with("{\"proof\"")) {
      if (const Json answer = parse_json(line).value_or(Json()); answer.is_object()) {
        return answer["proof"];
      }
    }
  }
  return {{"error", "Python " + outcome.describe() + ": " + installer_complaint(outcome.out)}};
}

std::vector<Finding> check_built_libraries(const SetupContext& context, const BuiltExtension& built,
                                           const std::vector<std::string>& files) {
  std::vector<Finding> findings;
  bool has_gpu_code = false;
  for (const std::string& file : files) {
    const auto contents = context.host.open_seekable(file).and_then(
        [](const auto& bytes) { return inspect::read_contents(*bytes); });
    if (!contents) {
      return {finding_from(contents.error())};
    }
    const inspect::Binary& binary = contents->binaries.front();
    has_gpu_code = has_gpu_code || inspect::has_runnable_code(binary);
    for (const Arch& arch : context.result.plan.value().archs) {
      append(findings, inspect::fit_modules(binary, file, {arch.sm(), arch}, {}).findings);
    }
  }
  if (!has_gpu_code && built.extension.uses_cuda) {
    return {make_finding("setup-extension-without-gpu-code", {{"extension", built.name}}, files)};
  }
  return findings;
}

void prove_extension(SetupContext& context, const BuiltExtension& built) {
  const bool is_package = built.extension.kind == project::PythonExtension::Kind::package;
  std::vector<std::string> arguments = {is_package ? "package" : "file"};
  append(arguments, is_package ? std::vector{built.name} : built.files);
  const Json answer = ask_python(context, std::move(arguments), built.directory);
  const auto files = answer.value("files", std::vector<std::string>());
  std::vector<Finding> findings =
      answer.contains("error")
          ? std::vector{make_finding("setup-extension-does-not-load", {{"extension", built.name}},
                                     {answer.value("error", "")})}
          : check_built_libraries(context, built, files);
  if (const auto reasons = answer.value("need_driver", std::vector<std::string>());
      !reasons.empty()) {
    findings.push_back(
        make_finding("setup-import-needs-driver", {{"extension", built.name}}, reasons));
  }
  if (!has_error(findings)) {
    context.result.extensions.push_back({built.name, !is_package, files});
  }
  if (!context.is_interrupted) {
    append(context.result.findings, std::move(findings));
  }
}

}  // namespace

void prove_environment(SetupContext& context, const std::vector<BuiltExtension>& extensions,
                       bool on_gpus) {
  context.console.progress("Trying the environment");
  // The user's programs run without the toolchain's variables, which could hide a missing library.
  context.variables = context.venv.activated({});
  for (const BuiltExtension& built : extensions) {
    prove_extension(context, built);
  }
  const Json answer = ask_python(context, {"torch", on_gpus ? "gpu" : "cpu"}, context.venv.state());
  context.result.gpus = answer.value("gpus", std::vector<std::string>());
  if (answer.contains("error") && !context.is_interrupted) {
    context.result.findings.push_back(make_finding("setup-pytorch-does-not-compute",
                                                   {{"where", on_gpus ? "GPU" : "CPU"}},
                                                   {answer.value("error", "")}));
  }
}

}  // namespace cuready::setup
