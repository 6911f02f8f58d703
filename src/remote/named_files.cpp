#include "remote/named_files.hpp"

#include "host/conventions.hpp"
#include "project/includes.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {

PathSet included_files(const HostReader& local, const std::string& source) {
  PathSet files = {source};
  for (std::vector<std::string> pending = {source}; !pending.empty();) {
    const std::string file = std::move(pending.back());
    pending.pop_back();
    const std::string text = local.ask(ReadFile{.path = file}).value_or("");
    for (const auto& included : project::included_names(text)) {
      const std::string name = portable_path(local.facts(), included);
      std::string header = path::normalise(path::join(path::parent(file), name));
      const auto info = local.ask(StatFile{header});
      if (!path::is_absolute(name) && info && info->kind == FileKind::regular &&
          files.insert(header).second) {
        pending.push_back(std::move(header));
      }
    }
  }
  return files;
}

std::vector<std::string> names_in(std::string_view text) {
  constexpr std::string_view separators = " \t\r\n\"'`:;,=<>|&()[]";
  std::vector<std::string> names;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    names.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  for (const char quote : {'"', '\''}) {
    const auto pieces = split(text, quote);
    for (std::size_t index = 1; index + 1 < pieces.size(); ++index) {
      names.emplace_back(pieces[index]);
    }
  }
  std::erase(names, "");
  return names;
}

std::vector<std::string> paths_named_by(const HostFacts& local, std::span<const std::string> words,
                                        const std::string& directory) {
  std::vector<std::string> paths;
  for (const std::string& word : words) {
    std::vector<std::string> names = names_in(word);
    append(names, {word, word.substr(word.find('=') + 1)});
    for (const std::string& typed : names) {
      if (const std::string name = portable_path(local, typed);
          !name.empty() && !path::is_absolute(name)) {
        paths.push_back(path::normalise(path::join(directory, name)));
      }
    }
  }
  return paths;
}

}  // namespace cuready::remote
