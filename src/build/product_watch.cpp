#include "build/product_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "build/missed_edits.hpp"
#include "build/missing_kernels.hpp"
#include "build/programs.hpp"
#include "compat/causes.hpp"
#include "project/source_tree.hpp"
#include "util/fingerprint.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::build {
namespace {

bool is_program(const Product* product) {
  return product != nullptr && (product->contents.format == inspect::Format::elf_executable ||
                                product->contents.format == inspect::Format::pe_executable);
}

std::set<std::string_view> source_stems(const TreeListing& listing) {
  std::set<std::string_view> stems;
  for (const auto& entry : listing) {
    if (project::is_code(project::classify_file(entry.first, ""))) {
      stems.insert(stem_of(entry.first));
    }
  }
  return stems;
}

}  // namespace

ProductWatch::ProductWatch(Host& host, Console& console, WatchedBuild build)
    : host_(&host),
      console_(&console),
      build_(std::move(build)),
      places_(places_named_in(host, build_.root, build_.command)),
      rebuild_(host, build_.root),
      record_(load_product_record(host, build_.record_directory, build_.root)) {
  for (const std::string& program : build_.earlier_programs) {
    record_.written.try_emplace(program);
  }
  places_.push_back(build_.root);
  if (!build_.cmake_directory.empty()) {
    places_.push_back(build_.cmake_directory);
  }
}

void ProductWatch::list() {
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

std::string ProductWatch::build_key() const {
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

void ProductWatch::before_build() {
  list();
  std::erase_if(record_.written, [&](const auto& entry) {
    return !listing_.contains(entry.first) && !forced_.contains(entry.first);
  });
  if (oldest_forced_) {
    guard_.remember(*host_, listing_, unchanged_among(record_.written, listing_), *oldest_forced_);
  }
}

void ProductWatch::after_build() {
  const TreeListing before = std::move(listing_);
  list();
  guard_.keep_replaced(*host_, listing_);
  written_last_.clear();
  for (const auto& [path, file] : listing_) {
    const auto old = before.find(path);
    const bool is_written = old == before.end() || old->second.modified != file.modified;
    // A source that was there before has changed by the user's hand more likely than the build's.
    if (is_written && (old == before.end() || record_.written.contains(path) ||
                       project::classify_file(path, "") == project::SourceKind::other)) {
      written_last_.insert(path);
      record_.written[path] = file.modified;
      forced_.erase(path);
      read_.erase(path);
    }
  }
}

const Product* ProductWatch::product_at(const std::string& path) {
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

PathSet ProductWatch::outputs(std::optional<OutputKind> kind) {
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

PathSet ProductWatch::own_outputs(OutputKind kind) {
  const auto is_known = [&](const std::string& path) { return record_.written.contains(path); };
  PathSet files = outputs(kind);
  if (std::ranges::any_of(outputs(), is_known)) {
    std::erase_if(files, std::not_fn(is_known));
  }
  return files;
}

std::vector<Product> ProductWatch::own_products() {
  std::vector<Product> products;
  for (const OutputKind kind : {OutputKind::end_product, OutputKind::linker_input}) {
    // Objects matter only where no link has taken up their kernels.
    if (std::ranges::any_of(products, has_gpu_code)) {
      break;
    }
    for (const std::string& path : own_outputs(kind)) {
      const Product* product = product_at(path);
      if (product != nullptr && (kind == OutputKind::end_product || has_gpu_code(*product))) {
        products.push_back(*product);
      }
    }
  }
  return products;
}

PathSet ProductWatch::stale_outputs() {
  const std::vector<Product> own = own_products();
  PathSet all = outputs();
  if (has_error(check_gpu_code(own, build_.gpus)) ||
      product_without_kernels(*host_, listing_, own) != nullptr) {
    std::erase_if(all, [&](const std::string& path) { return written_last_.contains(path); });
    return all;
  }
  PathSet stale = build_.tracks_edits
                      ? PathSet()
                      : outputs_older_than_inputs(*host_, listing_, all,
                                                  unchanged_among(record_.written, listing_));
  // A program that no build is known to have written may still be one of this build's.
  const auto is_unknown = [&](const std::string& path) { return !record_.written.contains(path); };
  if (std::ranges::any_of(outputs(OutputKind::end_product), [&](const std::string& path) {
        return is_unknown(path) && is_for_other_gpus(*product_at(path), build_.gpus);
      })) {
    std::ranges::copy_if(all, std::inserter(stale, stale.end()), is_unknown);
  }
  return stale;
}

bool ProductWatch::backdate(const PathSet& files) {
  for (const std::string& file : files) {
    const auto time = listing_.at(file).modified;
    oldest_forced_ = std::min(oldest_forced_.value_or(time), time);
  }
  force_ = Force::backdated;
  forced_ = files;
  return rebuild_.backdate(listing_, files, unchanged_among(record_.written, listing_));
}

/// What the build may need and cannot make, such as a vendor's library, must stay where it is.
bool ProductWatch::withdraw_unchanged() {
  force_ = Force::withdrawn;
  const auto is_known = [&](const std::string& path) { return record_.written.contains(path); };
  const bool knows_nothing = std::ranges::none_of(outputs(), is_known);
  const auto is_forced_program = [&](const std::string& path) {
    return output_kind(listing_.at(path), host_->facts()) == OutputKind::end_product &&
           is_program(product_at(path));
  };
  std::erase_if(forced_, [&](const std::string& path) { return !listing_.contains(path); });
  const bool has_program = std::ranges::any_of(forced_, is_forced_program);
  const std::set<std::string_view> sources = source_stems(listing_);
  PathSet files;
  std::ranges::copy_if(forced_, std::inserter(files, files.end()), [&](const std::string& path) {
    return is_known(path) || (knows_nothing && (!has_program || is_forced_program(path) ||
                                                sources.contains(stem_of(path))));
  });
  rebuild_.withdraw(files);
  return !files.empty();
}

bool ProductWatch::force_stale() {
  if (force_ == Force::none) {
    const PathSet stale = stale_outputs();
    if (stale.empty()) {
      return false;
    }
    console_->progress(fmt::format(
        "{}{} may be out of date, so the build is run again",
        path::relative_to(*stale.begin(), build_.root),
        stale.size() > 1 ? " and " + counted(stale.size() - 1, "other compiled file") : ""));
    if (backdate(stale)) {
      return true;
    }
  }
  return force_ == Force::backdated && withdraw_unchanged();
}

void ProductWatch::force_all() {
  list();
  if (!build_.cmake_directory.empty()) {
    // Configuring anew writes every generated file, however old.
    TreeListing inside = listing_;
    std::erase_if(inside, [&](const auto& entry) {
      return !path::is_within(entry.first, build_.cmake_directory);
    });
    guard_.remember(*host_, inside, unchanged_among(record_.written, listing_), {});
  }
  backdate(outputs());
}

void ProductWatch::reset() {
  rebuild_.put_back();
  force_ = Force::none;
  forced_.clear();
}

std::vector<std::string> ProductWatch::own_programs() {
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

ProductVerdict ProductWatch::judge() {
  const Product* left_stale = nullptr;
  for (const std::string& path : forced_) {
    if (const auto file = listing_.find(path); file != listing_.end()) {
      record_.foreign[path] = file->second.modified;
      const Product* product = left_stale == nullptr ? product_at(path) : nullptr;
      left_stale = product != nullptr && has_gpu_code(*product) ? product : left_stale;
    }
  }
  ProductVerdict verdict{.products = own_products(), .programs = own_programs()};
  verdict.findings = check_gpu_code(verdict.products, build_.gpus);
  if (verdict.products.empty() && left_stale != nullptr) {
    verdict.findings = {
        make_finding("nothing-recompiled", {{"program", left_stale->path}},
                     {"it holds " + inspect::describe(inspect::all_images(left_stale->contents))})};
  } else if (const Product* bare = product_without_kernels(*host_, listing_, verdict.products)) {
    verdict.findings.push_back(no_gpu_code(*bare));
  }
  return verdict;
}

Result<ProductVerdict> ProductWatch::finish(bool build_succeeded) {
  rebuild_.put_back();
  if (force_ != Force::none) {
    list();
  }
  auto kept = guard_.outcome();
  if (!kept) {
    return failure(kept.error());
  }
  ProductVerdict verdict = build_succeeded ? judge() : ProductVerdict();
  if (!build_succeeded || has_error(verdict.findings)) {
    record_.foreign.clear();
  }
  if (!build_.record_directory.empty()) {
    // Without the record, the next build only has to find all this out again.
    std::ignore = save_product_record(*host_, build_.record_directory, build_.root, record_);
  }
  append(verdict.findings, std::move(*kept));
  return verdict;
}

}  // namespace cuready::build
