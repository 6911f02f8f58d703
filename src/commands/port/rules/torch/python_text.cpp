#include "commands/port/rules/torch/python_text.hpp"

#include <fmt/format.h>

#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "project/python/source_text.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {

Edit PythonText::replace(std::string_view part, std::string text) const {
  return {path, offset_of(part), offset_of(part) + part.size(), std::move(text)};
}

Change PythonText::change(std::string_view part, std::string text, std::string message,
                          std::string_view module) const {
  static const Regex first_import(R"((?:^|(?<=\xEF\xBB\xBF))(?:import |from (?!__future__)))");
  Change change{.path = path,
                .offset = offset_of(part),
                .message = std::move(message),
                .edits = {replace(part, std::move(text))}};
  if (module.empty()) {
    return change;
  }
  const Regex own_import(
      fmt::format(R"((?:^|(?<=\xEF\xBB\xBF))import (?:[\w.]+, *)*{} *(?:[,\r]|$))", module));
  const auto imported = own_import.search(code);
  const auto top = first_import.search(code);
  const bool has_top = top && top->position < change.offset;
  if (imported && imported->position < change.offset) {
    return change;
  }
  if (has_top) {
    change.edits.push_back(replace((*top)[0].substr(0, 0), fmt::format("import {}\n", module)));
  } else {
    change.grade = Grade::manual;
    change.edits.clear();
  }
  return change;
}

std::vector<PythonText> python_texts_with(const RuleContext& context, std::string_view word) {
  std::vector<PythonText> texts;
  for (const auto& [path, file] : context.tree.files()) {
    if (path.ends_with(".py") && contains(file.bytes, word)) {
      texts.push_back({path, file.bytes, project::python_code_alone(file.bytes)});
    }
  }
  return texts.empty() || is_pytorch_extension(context) ? texts : std::vector<PythonText>();
}

}  // namespace cuready::port::rules
