#include "project/archs/lists.hpp"

#include "project/archs/variables.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

std::optional<ListedArch> listed_arch(const Word& word, std::string_view text) {
  static const Regex entry(R"((sm_?|compute_|)([1-9]\d[af]?|1[0-2]\d[af]?|[1-9]\d?\.\d[af]?))"
                           R"((?:\([\d.]+\))?(?:-real|-virtual|\+PTX)?)");
  // This runs on every word, and the first letter rules out most.
  const auto match = text.find_first_of("sc123456789") == 0 ? entry.match(text) : std::nullopt;
  const auto arch = match ? Arch::parse((*match)[2]) : std::nullopt;
  if (!arch) {
    return std::nullopt;
  }
  return ListedArch{.word = &word, .text = text, .prefix = (*match)[1], .arch = *arch};
}

/// The 35 of a shell's `${ARCH:-35}`. Any other word stays whole.
std::string_view without_fallback_syntax(std::string_view word) {
  static const Regex fallback(R"(\$\{\w+:?[-=]([\w.]+)\})");
  const auto match = word.starts_with("${") ? fallback.match(word) : std::nullopt;
  return match ? (*match)[1] : word;
}

/// A setting whose value is architectures, with nothing but references beside them.
std::optional<ArchList> whole_value(const BuildStatement& statement) {
  ArchList list{.statement = &statement, .variable = statement.variable};
  for (const Word& word : statement.words) {
    if (const auto entry = listed_arch(word, without_fallback_syntax(word.text))) {
      list.entries.push_back(*entry);
    } else if (!word.text.starts_with('$') && !is_named_for_archs(word.text) && word.text != "IN" &&
               word.text != "ITEMS") {
      return std::nullopt;
    }
  }
  return list.entries.empty() ? std::nullopt : std::optional(list);
}

/// `CUDA_ARCHITECTURES 35 50` among a target's properties, or `-DCUDA_ARCH=35` in a command.
std::optional<ArchList> named_in_command(const BuildStatement& statement) {
  static const Regex definition(R"((?:-D)?(\w+)(?::STRING)?(?:=["]?([^"]*)["]?)?)");
  ArchList list{.statement = &statement};
  for (const Word& word : statement.words) {
    const auto entry = list.variable.empty() ? std::nullopt : listed_arch(word, word.text);
    if (entry) {
      list.entries.push_back(*entry);
    } else if (!list.entries.empty()) {
      break;
    } else if (const auto match = definition.match(word.text);
               match && is_named_for_archs((*match)[1])) {
      list.variable = (*match)[1];
      if (const auto first = listed_arch(word, (*match)[2])) {
        list.entries.push_back(*first);
      }
    } else {
      list.variable = {};
    }
  }
  return list.entries.empty() ? std::nullopt : std::optional(list);
}

/// Dotted numbers that CMake passes to no option of its own are a selector's input.
bool is_known_by_name(const ArchList& list) {
  const bool is_for_selector = list.statement->file->language() == SourceKind::cmake &&
                               contains(list.entries.front().text, ".") &&
                               list.variable.ends_with("ARCHITECTURES");
  return is_named_for_archs(list.variable) && !is_for_selector;
}

}  // namespace

std::optional<ArchList> arch_list_in(const BuildStatement& statement) {
  return statement.sets_variable() ? whole_value(statement) : named_in_command(statement);
}

bool is_marked_as_archs(const ArchList& list) {
  return is_known_by_name(list) || list.entries.front().prefix.ends_with('_');
}

}  // namespace cuready::project
