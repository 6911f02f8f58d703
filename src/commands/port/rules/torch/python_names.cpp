// The small names that Python and PyTorch have removed, and whose import stops an extension's
// package from loading.
//
//   from torch._six import string_classes    ->  string_classes = (str, bytes)
//   from collections import Mapping          ->  from collections.abc import Mapping
//   importlib.find_loader("ops") is None     ->  importlib.util.find_spec("ops") is None

#include <fmt/format.h>

#include <map>

#include "commands/port/rules/torch/python_rules.hpp"
#include "commands/port/rules/torch/python_text.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

constexpr std::string_view abstract_collections =
    "Callable|Collection|Container|Hashable|Iterable|Iterator|Mapping|MutableMapping|"
    "MutableSequence|MutableSet|Sequence|Set|Sized";

struct ImportedName {
  std::string_view name;
  /// The name that it gets in the file.
  std::string_view local;
  std::string_view text;
};

/// Group 1 is the list of names.
Regex import_from(std::string_view module) {
  return Regex(
      fmt::format(R"(\bfrom {} import (\([^)]*\)|[\w ,]*\w(?=[ \t]*(?:[;\r]|$))))", module));
}

std::vector<ImportedName> imported_names(std::string_view list) {
  static const Regex entry(R"((\w+)(?:\s+as\s+(\w+))?)");
  std::vector<ImportedName> names;
  for (const Match& match : entry.search_all(list)) {
    names.push_back({match[1], match[2].empty() ? match[1] : match[2], match[0]});
  }
  return names;
}

void replace_torch_six(const PythonText& file, Changes& changes) {
  static const std::map<std::string_view, std::string_view> values = {
      {"string_classes", "(str, bytes)"},
      {"int_classes", "int"},
      {"inf", "float('inf')"},
      {"nan", "float('nan')"},
      {"PY2", "False"},
      {"PY3", "True"},
      {"PY37", "True"}};
  static const std::map<std::string_view, std::string_view> modules = {
      {"container_abcs", "collections.abc"}, {"queue", "queue"}, {"builtins", "builtins"}};
  static const Regex imported = import_from(R"(torch\._six)");
  static const Regex attribute(R"(\btorch\._six\.(\w+))");
  const std::string message = "PyTorch 2.0 removed torch._six";
  for (const Match& match : imported.search_all(file.code)) {
    std::vector<std::string> statements;
    for (const ImportedName& one : imported_names(match[1])) {
      if (values.contains(one.name)) {
        statements.push_back(fmt::format("{} = {}", one.local, values.at(one.name)));
      } else if (modules.contains(one.name)) {
        statements.push_back(fmt::format("import {} as {}", modules.at(one.name), one.local));
      }
    }
    Change& change = changes.emplace_back(file.change(match[0], join(statements, "; "), message));
    if (statements.size() != imported_names(match[1]).size()) {
      change.grade = Grade::manual;
      change.edits.clear();
    }
  }
  for (const Match& match : attribute.search_all(file.code)) {
    if (values.contains(match[1])) {
      changes.push_back(file.change(match[0], std::string(values.at(match[1])), message));
    }
  }
}

void move_abstract_collections(const PythonText& file, Changes& changes) {
  static const Regex is_abstract(abstract_collections);
  static const Regex imported = import_from("collections");
  static const Regex attribute(
      fmt::format(R"((?<![\w.])(collections)\.(?:{})\b)", abstract_collections));
  const std::string message = "Python 3.10 keeps the abstract classes in collections.abc alone";
  for (const Match& match : imported.search_all(file.code)) {
    std::vector<std::string> moved;
    std::vector<std::string> kept;
    for (const ImportedName& one : imported_names(match[1])) {
      (is_abstract.match(one.name) ? moved : kept).emplace_back(one.text);
    }
    if (!moved.empty()) {
      const std::string rest = kept.empty() ? "" : "; from collections import " + join(kept, ", ");
      changes.push_back(file.change(
          match[0], "from collections.abc import " + join(moved, ", ") + rest, message));
    }
  }
  for (const Match& match : attribute.search_all(file.code)) {
    changes.push_back(file.change(match[1], "collections.abc", message, "collections.abc"));
  }
}

/// A loader and a spec differ, and agree on being None for a module that is absent.
void replace_find_loader(const PythonText& file, Changes& changes) {
  static const Regex test(R"((?<![\w.])(importlib\.find_loader)\([^(),]*\)\s*(?:is\b|[=!]=|:))");
  for (const Match& match : test.search_all(file.code)) {
    changes.push_back(file.change(match[1], "importlib.util.find_spec",
                                  "Python 3.12 removed importlib.find_loader", "importlib.util"));
  }
}

}  // namespace

Changes python_names(const RuleContext& context) {
  Changes changes;
  for (const PythonText& file : python_texts_with(context, "._six")) {
    replace_torch_six(file, changes);
  }
  for (const PythonText& file : python_texts_with(context, "collections")) {
    // Such a file already serves both old and new Pythons.
    if (!contains(file.code, "from collections.abc import") ||
        !contains(file.code, "except ImportError")) {
      move_abstract_collections(file, changes);
    }
  }
  for (const PythonText& file : python_texts_with(context, "find_loader")) {
    replace_find_loader(file, changes);
  }
  return changes;
}

}  // namespace cuready::port::rules
