#include "binaries/loader.hpp"

#include <deque>
#include <set>

#include "compat/library_names.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::inspect {
namespace {

constexpr std::size_t most_traced_libraries = 1024;
constexpr std::size_t most_search_directories = 256;

struct LoadedObject {
  std::string path;
  Linkage linkage;
  /// The RPATH directories of the objects that led to it.
  std::vector<std::string> inherited;
};

struct LibraryCandidate {
  std::string path;
  LibrarySource source = LibrarySource::system;
};

class LoaderTrace {
 public:
  LoaderTrace(const std::string& cpu, const Inventory& inventory, const HeaderLookup& look_up)
      : cpu_(cpu), inventory_(&inventory), look_up_(&look_up) {}

  std::vector<LibraryLoad> run(LoadedObject root) {
    root_ = root.path;
    queue_.push_back(std::move(root));
    for (; !queue_.empty(); queue_.pop_front()) {
      for (const std::string& name : queue_.front().linkage.needed) {
        // A name that is loaded once serves all who ask for it later.
        if (seen_.size() < most_traced_libraries && seen_.insert(name).second) {
          load(name, queue_.front());
        }
      }
    }
    return loads_;
  }

 private:
  [[nodiscard]] std::vector<std::string> expanded(const std::vector<std::string>& directories,
                                                  const LoadedObject& object) const {
    std::vector<std::string> result;
    for (std::string directory : directories) {
      for (const auto& [token, value] :
           {std::pair{"ORIGIN", path::parent(object.path)}, {"PLATFORM", cpu_}, {"LIB", "lib64"}}) {
        directory = replace_all(directory, std::string("${") + token + "}", value);
        directory = replace_all(directory, std::string("$") + token, value);
      }
      if (result.size() < most_search_directories) {
        add_once(result, directory.empty() ? "." : directory);
      }
    }
    return result;
  }

  [[nodiscard]] std::vector<std::string> rpath_chain(const LoadedObject& object) const {
    auto chain = expanded(
        object.linkage.runpath.empty() ? object.linkage.rpath : std::vector<std::string>(), object);
    append(chain, object.inherited);
    chain.resize(std::min(chain.size(), most_search_directories));
    return chain;
  }

  [[nodiscard]] std::vector<LibraryCandidate> candidates(const std::string& name,
                                                         const LoadedObject& object) const {
    if (contains(name, "/")) {
      return {{.path = expanded({name}, object).front()}};
    }
    std::vector<LibraryCandidate> found;
    const auto add = [&](const std::vector<std::string>& directories, LibrarySource source) {
      for (const std::string& directory : directories) {
        found.push_back({.path = path::join(directory, name), .source = source});
      }
    };
    if (object.linkage.runpath.empty()) {
      add(rpath_chain(object), LibrarySource::rpath);
    }
    add(path_list(inventory_->environment, "LD_LIBRARY_PATH"), LibrarySource::ld_library_path);
    add(expanded(object.linkage.runpath, object), LibrarySource::runpath);
    if (is_cuda_library(name)) {
      for (const SharedLibrary& library : inventory_->libraries) {
        if (library.on_loader_path) {
          found.push_back({.path = path::join(path::parent(library.path), name)});
        }
      }
      add({"/usr/lib/" + cpu_ + "-linux-gnu", "/usr/lib64", "/usr/lib", "/usr/local/lib"},
          LibrarySource::system);
    }
    std::set<std::string> tried;
    std::erase_if(found,
                  [&](const LibraryCandidate& one) { return !tried.insert(one.path).second; });
    return found;
  }

  void load(const std::string& name, const LoadedObject& object) {
    const std::vector<LibraryCandidate> places = candidates(name, object);
    std::vector<std::string> paths;
    for (const LibraryCandidate& place : places) {
      paths.push_back(place.path);
    }
    const std::vector<std::optional<BinaryHeaders>> headers = (*look_up_)(paths);
    LibraryLoad result{
        .name = name,
        .needed_by = object.path == root_ ? "" : std::string(path::file_name(object.path)),
        .source = LibrarySource::missing};
    for (std::size_t index = 0; index < places.size(); ++index) {
      // The loader passes over a library for another CPU.
      if (headers[index] && headers[index]->cpu == cpu_) {
        result.source = places[index].source;
        result.path = path::normalise(paths[index]);
        queue_.push_back({.path = paths[index],
                          .linkage = headers[index]->linkage,
                          .inherited = rpath_chain(object)});
        break;
      }
    }
    if (is_cuda_library(name)) {
      loads_.push_back(result.source == LibrarySource::missing ? with_leads(result) : result);
    }
  }

  [[nodiscard]] LibraryLoad with_leads(LibraryLoad load) const {
    const LibraryName wanted = read_library_name(load.name);
    for (const SharedLibrary& library : inventory_->libraries) {
      const std::string file(path::file_name(library.path));
      const LibraryName found = read_library_name(file);
      if (contains(library.path, "/stubs/") || found.library != wanted.library) {
        continue;
      }
      if (file == load.name && load.unreached_copy.empty()) {
        load.unreached_copy = library.path;
      } else if (!found.version.empty() && !file.starts_with(load.name)) {
        add_once(load.other_versions, file);
      }
    }
    return load;
  }

  std::string cpu_;
  const Inventory* inventory_;
  const HeaderLookup* look_up_;
  std::string root_;
  std::deque<LoadedObject> queue_;
  std::set<std::string> seen_;
  std::vector<LibraryLoad> loads_;
};

}  // namespace

std::vector<LibraryLoad> trace_loader(const Binary& binary, const std::string& path,
                                      const Inventory& inventory, const HeaderLookup& look_up) {
  return LoaderTrace(binary.cpu, inventory, look_up).run({.path = path, .linkage = binary.linkage});
}

}  // namespace cuready::inspect
