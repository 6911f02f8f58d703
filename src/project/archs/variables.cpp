#include "project/archs/variables.hpp"

#include <set>

#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

bool follows_arch_prefix(const BuildStatement& statement, const Reference& reference) {
  static const Regex prefix(R"((?:(?<![A-Za-z0-9_])(?:sm|compute)_\$?|,code="?)"
                            R"(|-(?:arch|code|gpu-architecture|gpu-code)[= ;]"?)\z)");
  constexpr std::size_t longest_prefix = 20;
  const std::size_t end = statement.file->offset_of(reference.text);
  const std::size_t start = end - std::min(end, longest_prefix);
  return prefix.search(statement.file->bytes().substr(start, end - start)).has_value();
}

/// `string(REPLACE "." "" NAME ${SOURCE})` passes a value on, as `set` does.
std::vector<const BuildStatement*> string_commands_in(const BuildFile& file) {
  std::vector<const BuildStatement*> commands;
  for (const BuildStatement& statement : file.statements()) {
    if (statement.command == "string") {
      commands.push_back(&statement);
    }
  }
  return commands;
}

using Flows = std::map<const BuildStatement*, std::vector<const BuildStatement*>>;

void trace_back(const BuildIndex& index, const BuildStatement& use, std::string_view variable,
                Flows& flows) {
  const BuildFile& file = *use.file;
  const std::vector<const BuildStatement*> rewrites = string_commands_in(file);
  std::set<std::string_view> seen;
  std::vector<std::string_view> pending = {variable};
  const auto follow = [&](const BuildStatement& source) {
    for (const Reference& reference : references_in(source.text)) {
      pending.push_back(reference.name);
    }
    if (source.role == StatementRole::loop && source.has_word("LISTS")) {
      pending.push_back(source.words.back().text);
    }
  };
  while (!pending.empty()) {
    const std::string_view name = pending.back();
    pending.pop_back();
    if (!seen.insert(name).second) {
      continue;
    }
    for (const BuildStatement* setting : index.settings(file, name)) {
      if (setting->role != StatementRole::loop || setting->file == &file) {
        add_once(flows[setting], &use);
        follow(*setting);
      }
    }
    for (const BuildStatement* rewrite : rewrites) {
      if (rewrite->has_word(name)) {
        follow(*rewrite);
      }
    }
  }
}

/// In `$(foreach sm,$(SMS),...)` the variable `sm` stands for SMS.
std::string_view looped_over(const BuildStatement& statement, std::string_view variable) {
  static const Regex loop(R"((?:\$\(foreach|\bfor)\s+(\w+)(?:\s*,|\s+in\s)[^,;]*?\$[({](\w+)[)}])");
  for (const Match& match : loop.search_all(statement.text)) {
    if (match[1] == variable) {
      return match[2];
    }
  }
  return variable;
}

/// Those that one of Make's functions turns into architectures, as in `sm_$(subst .,,$(CC))`,
/// `$(addprefix -arch=sm_,$(SM))` and `$(SMS:%=-arch=sm_%)`.
std::vector<std::string_view> transformed_variables(const BuildStatement& statement) {
  static const std::vector<Regex> forms = {
      Regex(R"((?<!\w)(?:sm|compute)_\$\(\w+\s[^()$]*\$[({](\w+)[)}])"),
      Regex(R"((?<!\w)(?:sm|compute)_%?,\s*\$[({](\w+)[)}]\s*\))"),
      Regex(R"(\$[({](\w+):%=[^()]*(?:sm|compute)_%)"),
  };
  std::vector<std::string_view> names;
  for (const Regex& form : forms) {
    for (const Match& match : form.search_all(statement.text)) {
      names.push_back(match[1]);
    }
  }
  return names;
}

}  // namespace

Flows settings_used_as_archs(const BuildIndex& index) {
  Flows flows;
  for (const BuildStatement* statement : index.active()) {
    if (!contains(statement->text, "sm_") && !contains(statement->text, "compute_") &&
        !contains(statement->text, "-arch") && !contains(statement->text, ",code=")) {
      continue;
    }
    std::vector<std::string_view> names = transformed_variables(*statement);
    for (const Word& word : statement->words) {
      for (const Reference& reference : references_in(word.text)) {
        if (follows_arch_prefix(*statement, reference)) {
          names.push_back(reference.name);
        }
      }
    }
    for (const std::string_view name : names) {
      trace_back(index, *statement, looped_over(*statement, name), flows);
    }
  }
  return flows;
}

bool is_named_for_archs(std::string_view variable) {
  static const Regex name(R"((?:cuda|gpu|nvcc|(?:^|_)sm)\w*arch|^sms$|sm_?(?:versions?|targets?)$)"
                          R"(|compute_?(?:cap|arch|version)|gpu_?targets?$|cuda_?(?:sm|cc)$)",
                          Regex::Case::ignored);
  return name.search(variable).has_value();
}

bool calls_arch_selector(const BuildStatement& statement) {
  return statement.command.ends_with("select_nvcc_arch_flags") && !statement.words.empty();
}

}  // namespace cuready::project
