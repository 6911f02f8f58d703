#include "build/build_outputs.hpp"

#include <algorithm>
#include <functional>

#include "build/missed_edits.hpp"
#include "build/missing_kernels.hpp"
#include "build/programs.hpp"
#include "project/source_tree.hpp"
#include "util/fingerprint.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::build {

BuildOutputs::BuildOutputs(const HostReader& host, WatchedBuild build)
    : host_(&host),
      build_(std::move(build)),
      places_(places_named_in(host, build_.root, build_.command)),
      record_(load_product_record(host, build_.record_directory, build_.root)) {
  for (const std::string& program : build_.earlier_programs) {
    record_.written.try_emplace(program);
  }
  places_.push_back(build_.root);
  if (!build_.cmake_directory.empty()) {
    places_.push_back(build_.cmake_directory);
  }
}

void BuildOutputs::list() {
  listing_ = list_build_tree(*host_, places_);
  if (!build_.cmake_directory.empty()) {
    PathSet others = cmake_build_folders(listing_);
    others.erase(build_.root);
    std::erase_if(listing_, [&](const auto& entry) {
      return is_under_any(entry.first, others) &&
             !path::is_within(entry.first, build_.cmake_directory);
    });
  }
  if (std::string key = build_key(); key != record_.build_key) {
    record_.build_key = std::move(key);
    record_.foreign.clear();
  }
}

std::string BuildOutputs::build_key() const {
  Fingerprint key;
  key.add(join(build_.command, " "));
  for (const auto& [path, file] : listing_) {
    const project::SourceKind kind = project::classify_file(path, "");
    if (kind != project::SourceKind::other && !project::is_code(kind)) {
      key.add(std::to_string(file.modified.count()));
    }
  }
  return key.text();
}

void BuildOutputs::note_written() {
  const TreeListing before = std::move(listing_);
  list();
  written_last_.clear();
  for (const auto& [path, file] : listing_) {
    const auto old = before.find(path);
    if (old != before.end() && old->second.modified == file.modified) {
      continue;
    }
    // A source that was there before may have been edited meanwhile, unless each build changes it.
    if (old == before.end() || record_.written.contains(path) ||
        project::classify_file(path, "") == project::SourceKind::other ||
        !changed_once_.insert(path).second) {
      written_last_.insert(path);
      record_.written[path] = file.modified;
      read_.erase(path);
    }
  }
}

void BuildOutputs::forget_removed(const PathSet& withdrawn) {
  std::erase_if(record_.written, [&](const auto& entry) {
    return !listing_.contains(entry.first) && !withdrawn.contains(entry.first);
  });
}

void BuildOutputs::mark_foreign(const PathSet& files) {
  for (const std::string& path : files) {
    record_.foreign[path] = listing_.at(path).modified;
  }
}

ProductRecord BuildOutputs::record(bool build_succeeded) {
  if (!build_succeeded) {
    record_.foreign.clear();
  }
  return record_;
}

const Product* BuildOutputs::product_at(const std::string& path) {
  const auto [entry, is_new] = read_.try_emplace(path);
  if (is_new) {
    for (Product& product : read_products(*host_, {path})) {
      // Old projects often carry programs that their authors built on Windows.
      if (host_->facts().is_windows ||
          std::ranges::none_of(product.contents.binaries, &inspect::Binary::for_windows)) {
        entry->second = std::move(product);
      }
    }
  }
  return entry->second ? &*entry->second : nullptr;
}

PathSet BuildOutputs::all(std::optional<OutputKind> kind) {
  const PathSet foreign = unchanged_among(record_.foreign, listing_);
  PathSet found;
  for (const auto& [path, file] : listing_) {
    const OutputKind own = output_kind(file, host_->facts());
    if (own == OutputKind::none || own != kind.value_or(own) || foreign.contains(path)) {
      continue;
    }
    if (own == OutputKind::linker_input || product_at(path) != nullptr) {
      found.insert(path);
    } else {
      record_.foreign[path] = file.modified;
    }
  }
  return found;
}

PathSet BuildOutputs::own(OutputKind kind) {
  const auto is_known = [&](const std::string& path) { return record_.written.contains(path); };
  PathSet files = all(kind);
  if (std::ranges::any_of(all(), is_known)) {
    std::erase_if(files, std::not_fn(is_known));
  }
  return files;
}

std::vector<Product> BuildOutputs::own_products() {
  std::vector<Product> products;
  for (const OutputKind kind : {OutputKind::end_product, OutputKind::linker_input}) {
    // Objects matter only where no link has taken up their kernels.
    if (std::ranges::any_of(products, has_gpu_code)) {
      break;
    }
    for (const std::string& path : own(kind)) {
      const Product* product = product_at(path);
      if (product != nullptr && (kind == OutputKind::end_product || has_gpu_code(*product))) {
        products.push_back(*product);
      }
    }
  }
  return products;
}

std::vector<std::string> BuildOutputs::own_programs() {
  const PathSet foreign = unchanged_among(record_.foreign, listing_);
  std::vector<FileInfo> own;
  std::vector<FileInfo> all;
  for (const auto& [path, file] : listing_) {
    if (file.executable && output_kind(file, host_->facts()) == OutputKind::end_product &&
        (!foreign.contains(path) || path.ends_with(".exe"))) {
      (record_.written.contains(path) ? own : all).push_back(file);
    }
  }
  std::vector<std::string> programs = programs_among(*host_, own);
  return programs.empty() ? programs_among(*host_, all) : programs;
}

PathSet BuildOutputs::stale() {
  const std::vector<Product> products = own_products();
  PathSet files = all();
  if (has_error(check_gpu_code(products, build_.gpus)) ||
      product_without_kernels(*host_, listing_, products) != nullptr) {
    std::erase_if(files, [&](const std::string& path) { return written_last_.contains(path); });
    return files;
  }
  PathSet found = build_.tracks_edits
                      ? PathSet()
                      : outputs_older_than_inputs(*host_, listing_, files, generated());
  // A program that no build is known to have written may still be one of this build's.
  const auto is_unknown = [&](const std::string& path) { return !record_.written.contains(path); };
  if (std::ranges::any_of(all(OutputKind::end_product), [&](const std::string& path) {
        return is_unknown(path) && is_for_other_gpus(*product_at(path), build_.gpus);
      })) {
    std::ranges::copy_if(files, std::inserter(found, found.end()), is_unknown);
  }
  return found;
}

}  // namespace cuready::build
