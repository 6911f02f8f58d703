#include "project/build_files/build_index.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "project/build_files/byte_set.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

/// Variables that refer to each other several times over expand without bound.
constexpr std::size_t expansion_limit = 16'384;
constexpr std::size_t nesting_limit = 16;

using FilesByName = std::multimap<std::string_view, const SourceFile*>;

/// The file at that place, or else, since the folder is often a variable, those of that name.
std::vector<const SourceFile*> included_files(const SourceTree& tree, const FilesByName& by_name,
                                              const BuildFile& includer, std::string_view name) {
  if (const SourceFile* beside =
          tree.find(path::normalise(path::join(path::parent(includer.path()), name)))) {
    return {beside};
  }
  std::vector<const SourceFile*> files;
  const auto [first, last] = by_name.equal_range(path::file_name(name));
  for (auto entry = first; entry != last; ++entry) {
    files.push_back(entry->second);
  }
  return files;
}

/// Those that nothing includes, and then the others.
std::vector<const BuildFile*> outermost_first(
    const std::deque<BuildFile>& files,
    const std::map<const BuildFile*, std::vector<const BuildFile*>>& includes) {
  std::set<const BuildFile*> included;
  for (const auto& [includer, parts] : includes) {
    included.insert(parts.begin(), parts.end());
  }
  std::vector<const BuildFile*> order;
  for (const BuildFile& file : files) {
    order.push_back(&file);
  }
  std::ranges::stable_partition(order, [&](const auto* file) { return !included.contains(file); });
  return order;
}

bool is_build_language(SourceKind kind) {
  return kind != SourceKind::other && !is_code(kind);
}

struct ComputedReference {
  std::string_view text;
  std::string name;
};

/// `$(CC_$(VENDOR))` at the start of the text, by the first value that VENDOR is given.
std::optional<ComputedReference> computed_reference(const BuildIndex& index, const BuildFile& file,
                                                    std::string_view text) {
  const std::size_t inner = text.starts_with("$(") ? name_characters.end_in(text, 2) : text.size();
  if (!text.substr(inner).starts_with("$(")) {
    return std::nullopt;
  }
  const std::size_t end = name_characters.end_in(text, inner + 2);
  const auto values = index.settings(file, text.substr(inner + 2, end - inner - 2));
  if (!text.substr(end).starts_with("))") || values.empty() || values[0]->words.size() != 1) {
    return std::nullopt;
  }
  return ComputedReference{
      .text = text.substr(0, end + 2),
      .name = std::string(text.substr(2, inner - 2)).append(values[0]->words[0].text)};
}

}  // namespace

bool is_copied_cmake_module(std::string_view path) {
  const std::string_view name = path::file_name(path);
  return name == "FindCUDA.cmake" || name == "select_compute_arch.cmake" ||
         path::file_name(path::parent(path)) == "FindCUDA";
}

BuildIndex::BuildIndex(const SourceTree& tree) {
  for (const auto& [path, source] : tree.files()) {
    if (is_build_language(source.kind) && !is_copied_cmake_module(path)) {
      add_file(source, source.kind);
    }
  }
  follow_includes(tree);
}

void BuildIndex::add_file(const SourceFile& source, SourceKind language) {
  const BuildFile& file = files_.emplace_back(source, language);
  by_path_[file.path()] = &file;
  const bool is_cmake = language == SourceKind::cmake;
  (is_cmake ? cmake_files_ : scopes_[&file]).push_back(&file);
  Settings& settings = is_cmake ? cmake_settings_ : settings_[&file];
  for (const BuildStatement& statement : file.statements()) {
    if (statement.sets_variable()) {
      settings[statement.variable].push_back(&statement);
    }
    if (statement.is_active()) {
      active_.push_back(&statement);
    }
  }
}

void BuildIndex::follow_includes(const SourceTree& tree) {
  FilesByName by_name;
  for (const auto& [path, source] : tree.files()) {
    if (!is_code(source.kind) && source.kind != SourceKind::cmake) {
      by_name.emplace(path::file_name(path), &source);
    }
  }
  Inclusions includes;
  // By index: a fragment with a name of its own joins the list when it is first included.
  for (std::size_t index = 0; index < files_.size(); ++index) {  // NOLINT(modernize-loop-convert)
    const BuildFile& file = files_[index];
    for (const BuildStatement& statement : file.statements()) {
      if (statement.role != StatementRole::include || statement.words.empty()) {
        continue;
      }
      for (const SourceFile* source :
           included_files(tree, by_name, file, statement.words.back().text)) {
        if (!by_path_.contains(source->path)) {
          add_file(*source, file.language());
        }
        includes[&file].push_back(by_path_.at(source->path));
      }
    }
  }
  share_scopes(includes);
}

void BuildIndex::share_scopes(const Inclusions& includes) {
  std::map<const BuildFile*, std::set<const BuildFile*>> known;
  for (const BuildFile* file : outermost_first(files_, includes)) {
    if (known.contains(file)) {
      continue;  // Its family is a part of one that has been joined.
    }
    std::vector<const BuildFile*> family = {file};
    for (std::size_t next = 0; next < family.size(); ++next) {
      if (const auto found = includes.find(family[next]); found != includes.end()) {
        std::ranges::for_each(found->second, [&](const auto* part) { add_once(family, part); });
      }
    }
    for (const BuildFile* member : family) {
      std::ranges::copy_if(family, std::back_inserter(scopes_[member]), [&](const auto* other) {
        return other != member && known[member].insert(other).second;
      });
    }
  }
}

const std::vector<const BuildFile*>& BuildIndex::scope_of(const BuildFile& file) const {
  return file.language() == SourceKind::cmake ? cmake_files_ : scopes_.at(&file);
}

std::vector<const BuildStatement*> BuildIndex::settings(const BuildFile& file,
                                                        std::string_view variable) const {
  std::vector<const BuildStatement*> found;
  const auto look_in = [&](const Settings& settings) {
    if (const auto entry = settings.find(variable); entry != settings.end()) {
      append(found, entry->second);
    }
  };
  if (file.language() == SourceKind::cmake) {
    look_in(cmake_settings_);
    return found;
  }
  for (const BuildFile* member : scope_of(file)) {
    if (const auto own = settings_.find(member); own != settings_.end()) {
      look_in(own->second);
    }
  }
  return found;
}

void BuildIndex::expand_into(std::string& result, const BuildFile& file, std::string_view text,
                             std::vector<std::string_view>& open) const {
  std::size_t copied = 0;
  for (Reference reference : references_in(text)) {
    const auto start = static_cast<std::size_t>(reference.text.data() - text.data());
    const auto computed = computed_reference(*this, file, text.substr(start));
    if (computed) {
      reference = {.text = computed->text, .name = computed->name};
    }
    if (start < copied || has(open, reference.name) || open.size() > nesting_limit ||
        result.size() > expansion_limit) {
      continue;
    }
    const std::vector<const BuildStatement*> values = settings(file, reference.name);
    if (values.empty()) {
      continue;
    }
    result += text.substr(copied, start - copied);
    copied = start + reference.text.size();
    open.push_back(reference.name);
    std::string_view separator;
    for (const BuildStatement* value : values) {
      for (const Word& word : value->words) {
        result += std::exchange(separator, " ");
        expand_into(result, file, word.text, open);
      }
    }
    open.pop_back();
  }
  result += text.substr(copied);
}

std::vector<std::string> BuildIndex::expand(const BuildFile& file, std::string_view text) const {
  std::string result;
  std::vector<std::string_view> open;
  expand_into(result, file, text, open);
  const std::vector<std::string_view> words = split_words(result);
  return {words.begin(), words.end()};
}

std::optional<Tool> BuildIndex::first_tool_in(const BuildFile& file, std::string_view text) const {
  const auto [entry, is_new] = tools_.try_emplace({&file, text});
  if (is_new) {
    for (const std::string& word : expand(file, text)) {
      entry->second = tool_named(word);
      if (entry->second) {
        break;
      }
    }
  }
  return entry->second;
}

bool BuildIndex::may_compile(const BuildFile& file, std::string_view source) const {
  return std::ranges::any_of(scope_of(file), [&](const BuildFile* member) {
    const std::string folder = path::parent(member->path());
    // A CMake module may serve any folder, and a CMakeLists.txt only the project that it is in.
    if (file.language() == SourceKind::cmake && !file.path().ends_with(".cmake") &&
        !folder.empty() && !path::is_within(file.path(), folder)) {
      return false;
    }
    if (folder.empty() || path::is_within(source, folder)) {
      return true;
    }
    // From elsewhere it must name the file or its folder.
    const std::string parent = path::parent(source);
    const std::string_view holder = parent.empty() ? ".." : path::file_name(parent);
    return contains(member->bytes(), path::join(holder, path::file_name(source))) ||
           (!parent.empty() &&
            contains(member->bytes(), "../" + std::string(path::file_name(parent))));
  });
}

}  // namespace cuready::project
