#include "commands/port/loop/front_end_pass.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <tuple>

#include "commands/port/loop/build_runner.hpp"
#include "commands/port/loop/dependency_lists.hpp"
#include "host/folders.hpp"
#include "util/embedded.hpp"
#include "util/fingerprint.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::porting {
namespace {

constexpr std::string_view front_end_header = "front_end_only.h";

/// With fewer files, another round of the build costs more than the pass can save.
constexpr std::size_t fewest_files_checked = 24;
/// Their hashes must fit in one command.
constexpr std::size_t most_files_checked = 2000;
/// A build of several packages needs a round for each. One that stops at its first failure would
/// need a round for each file, so the pass ends once a round checks few.
constexpr int most_passes = 4;
constexpr std::size_t fewest_files_in_a_pass = 8;

/// The twin of name_hash() in the header.
std::uint32_t file_name_hash(std::string_view name) {
  std::uint32_t hash = 0;
  for (const char letter : name) {
    hash = (hash * 131U) + static_cast<unsigned char>(letter);
  }
  return hash;
}

/// A program may be a test of the compiler, whose failure the build would remember.
std::set<std::string, std::less<>> names_to_check(const port::SourceTree& tree) {
  static const Regex program(R"(\bmain\s*\()");
  std::set<std::string, std::less<>> names;
  std::set<std::string_view> programs;
  for (const auto& [path, file] : tree.files()) {
    if (path.ends_with(".cu") && program.search(file.bytes)) {
      programs.insert(path::file_name(path));
    } else if (path.ends_with(".cu") && names.size() < most_files_checked) {
      names.emplace(path::file_name(path));
    }
  }
  std::erase_if(names, [&](const std::string& name) { return programs.contains(name); });
  return names;
}

/// It is written only if it differs, since the objects of another port may depend on it just now.
bool place_header(Host& host, const std::string& path) {
  const std::string_view text = embedded_file(path::join("data/port", front_end_header));
  const auto present = host.ask(ReadFile{path});
  return (present && *present == text) || host.write_file(path, text).has_value();
}

}  // namespace

FrontEndPass::FrontEndPass(Host& host, const std::string& root, const port::SourceTree& tree,
                           const port::PortTarget& target)
    : host_(&host),
      root_(root),
      // A file server's clock may be behind this one.
      start_(std::chrono::system_clock::now().time_since_epoch() - std::chrono::minutes(5)),
      header_(fmt::format("{}/port/{}", folders_of(host.facts()).state, front_end_header)),
      timings_(fmt::format("{}/{}.csv", path::parent(header_), Fingerprint().add(root).text())),
      unchecked_(names_to_check(tree)),
      passes_left_(most_passes) {
  static const Regex plain_path(R"([\w./+@-]+)");
  if (host.facts().is_windows || target.cuda < first_with_appended_flags ||
      unchecked_.size() < fewest_files_checked || !plain_path.match(header_) ||
      !place_header(host, header_) || !host.remove(timings_)) {
    unchecked_.clear();
  }
}

Command FrontEndPass::applied_to(Command build) const {
  if (is_idle()) {
    return build;
  }
  std::vector<std::string> tests;
  for (const std::string& name : unchecked_) {
    tests.push_back(fmt::format("h=={}U", file_name_hash(name)));
  }
  return with_nvcc_flags(*host_, std::move(build),
                         fmt::format("--time={} --pre-include {} -DCUREADY_UNCHECKED={}", timings_,
                                     header_, join(tests, "||")));
}

std::size_t FrontEndPass::count_checked() {
  if (is_idle()) {
    return 0;
  }
  // Make would stop at a dependency that is gone. If this fails, that is the only harm.
  std::ignore = drop_prerequisite(*host_, root_, header_, start_);
  const std::string rows = host_->ask(ReadFile{timings_}).value_or("");
  std::ignore = host_->remove(timings_);
  std::size_t checked = 0;
  for (const std::string_view row : split_lines(rows)) {
    checked += unchecked_.erase(std::string(path::file_name(row.substr(0, row.find(" , ")))));
  }
  if (checked > 0 && (checked < fewest_files_in_a_pass || --passes_left_ == 0)) {
    unchecked_.clear();
  }
  return checked;
}

std::vector<Diagnostic> FrontEndPass::real_errors(std::vector<Diagnostic> errors) const {
  std::erase_if(errors, [&](const Diagnostic& error) {
    return error.line == 0 || error.path == header_ ||
           !port::is_code(port::classify_file(error.path, ""));
  });
  return errors;
}

}  // namespace cuready::porting
