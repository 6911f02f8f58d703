#include "logs/wordings.hpp"

#include <algorithm>

#include "logs/cleaning.hpp"
#include "logs/pattern.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready::explain {
namespace {

struct Wording {
  std::string form;
  /// Its place in its file, since a TOML table does not keep the order of its keys.
  std::size_t line = 0;
  Pattern pattern;
  std::vector<std::string> literals;
};

std::vector<Wording> wordings_in(std::string_view file) {
  const toml::table table = embedded_toml(file);
  std::vector<Wording> wordings;
  for (const auto& [form, patterns] : *table["forms"].as_table()) {
    for (const std::string& source : toml_strings(TomlView(patterns))) {
      const Pattern pattern(source);
      wordings.push_back({.form = std::string(form.str()),
                          .line = patterns.source().begin.line,
                          .pattern = pattern,
                          .literals = pattern.literals()});
    }
  }
  std::ranges::stable_sort(wordings, {}, &Wording::line);
  return wordings;
}

const std::vector<Wording>& all_wordings() {
  static const std::vector<Wording> wordings = [] {
    std::vector<Wording> all = wordings_in("data/log_rules/diagnostics.toml");
    append(all, wordings_in("data/log_rules/forms.toml"));
    return all;
  }();
  return wordings;
}

std::vector<std::string> identifiers_quoted_in(std::string_view message) {
  static const Regex quotation(R"((?<!\w)'[^']*'|"[^"]*")");
  static const Regex identifier(R"(\b[A-Za-z_]\w*)");
  std::vector<std::string> names;
  for (const Match& quoted :
       quotation.search_all(message.substr(0, message.find("did you mean")))) {
    for (const Match& name : identifier.search_all(quoted[0])) {
      add_once(names, std::string(name[0]));
    }
  }
  return names;
}

}  // namespace

std::string capture(const Match& match, std::string_view name) {
  const auto found = match.named.find(name);
  return found == match.named.end() ? "" : std::string(found->second);
}

void classify(Diagnostic& diagnostic, std::string_view text) {
  diagnostic.quoted = identifiers_quoted_in(diagnostic.message);
  const std::string folded = fold_punctuation(text);
  std::string skeleton;
  append_skeleton(skeleton, text);
  const auto is_spelt_out = [&](const std::string& literal) { return contains(skeleton, literal); };
  for (const Wording& wording : all_wordings()) {
    const bool may_match =
        wording.literals.empty() || std::ranges::any_of(wording.literals, is_spelt_out);
    const auto match = may_match ? wording.pattern.regex().search(folded) : std::nullopt;
    if (match && match->position < folded.find('\n')) {
      diagnostic.kind = {wording.form};
      diagnostic.name = capture(*match, "name");
      diagnostic.owner = capture(*match, "owner");
      diagnostic.signature = capture(*match, "signature");
      diagnostic.number = parse_integer<std::size_t>(capture(*match, "number")).value_or(0);
      return;
    }
  }
}

}  // namespace cuready::explain
