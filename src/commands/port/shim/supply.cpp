#include "commands/port/shim/supply.hpp"

#include <algorithm>
#include <map>

#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/including.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::port {
namespace {

bool folder_holds(std::string_view folder, std::string_view file) {
  return folder.empty() || path::is_within(file, folder);
}

std::string folder_above(const std::vector<Token>& tokens) {
  std::string folder = path::parent(tokens.front().file().path());
  for (const Token token : tokens) {
    while (!folder_holds(folder, token.file().path())) {
      folder = path::parent(folder);
    }
  }
  return folder;
}

const SourceFile* find_written_shim(const SourceTree& tree, const Shim& shim) {
  for (const auto& [name, file] : tree.files()) {
    if (path::file_name(name) == shim.file_name()) {
      return &file;
    }
  }
  return nullptr;
}

}  // namespace

ShimFile::ShimFile(const RuleContext& context, const Shim& shim, const NameSet& wanted,
                   const std::vector<Token>& users)
    : existing_(find_written_shim(context.tree, shim)) {
  if (existing_ == nullptr) {
    const std::string folder = folder_above(users);
    path_ = folder.empty() ? shim.file_name() : path::join(folder, shim.file_name());
    text_ = shim.render(wanted);
    return;
  }
  path_ = existing_->path;
  const std::string written = replace_all(without_bom(existing_->bytes), "\r\n", "\n");
  NameSet names = shim.names_in(written);
  edited_ = shim.render(names) != written;
  const NameSet provided = shim.names(context.target.cuda);
  const bool lacks_some = std::ranges::any_of(wanted, [&](std::string_view name) {
    return provided.contains(name) && !(edited_ ? contains(written, name) : names.contains(name));
  });
  names.insert(wanted.begin(), wanted.end());
  text_ = lacks_some ? shim.render(names) : "";
}

std::string ShimFile::quoted_from(const CodeFile& file) const {
  return '"' + include_path(file, path_) + '"';
}

void ShimFile::complete(Change& change) const {
  if (is_complete()) {
    return;
  }
  if (existing_ == nullptr) {
    change.new_files.push_back({path_, text_});
  } else if (!edited_) {
    change.edits.push_back({path_, 0, existing_->bytes.size(), text_});
  } else {
    change.grade = Grade::manual;
    change.message = path_ +
                     " has been edited, and lacks something that this file uses; move it "
                     "away to have it written afresh";
  }
}

Changes supply_shim(const RuleContext& context, const Shim& shim, const std::vector<Token>& uses,
                    Grade grade, const std::string& message, NameSet more) {
  if (uses.empty()) {
    return {};
  }
  std::map<std::string_view, std::vector<Token>> by_file;
  for (const Token use : uses) {
    by_file[use.file().path()].push_back(use);
    more.insert(use.text());
  }
  for (const auto& [file, include] : nested_includes(context.code)) {
    if (by_file.contains(file->path())) {
      by_file[include.file().path()].push_back(include);
    }
  }
  const ShimFile header(context, shim, more, uses);
  Changes changes;
  for (auto& [name, tokens] : by_file) {
    std::ranges::sort(tokens, {}, &Token::begin);
    const CodeFile& file = tokens.front().file();
    const bool included = std::ranges::any_of(file.includes(), [&](const Include& include) {
      return path::file_name(include.name) == shim.file_name();
    });
    Change change = change_at(tokens.front(), grade, message);
    if (!included) {
      change.edits.push_back(add_include(tokens, header.quoted_from(file)));
    }
    if (!included || (changes.empty() && !header.is_complete())) {
      header.complete(change);
      changes.push_back(std::move(change));
    }
  }
  return changes;
}

}  // namespace cuready::port
