#include "build/product_record.hpp"

#include <fmt/format.h>

#include "util/path.hpp"
#include "util/text.hpp"

// The first line is "cuready-products 1 KEY", and each other one "written|foreign DATE PATH".
namespace cuready::build {
namespace {

constexpr std::string_view product_record_name = "cuready-products.txt";
constexpr std::string_view product_record_start = "cuready-products 1 ";

}  // namespace

ProductRecord load_product_record(const HostReader& host, const std::string& directory,
                                  const std::string& root) {
  ProductRecord record;
  const std::string text =
      directory.empty()
          ? ""
          : host.ask(ReadFile{path::join(directory, product_record_name)}).value_or("");
  if (!text.starts_with(product_record_start)) {
    return record;
  }
  record.build_key = split_lines(text).front().substr(product_record_start.size());
  for (const std::string_view line : split_lines(text)) {
    const std::vector<std::string_view> words = split(line, ' ');
    const auto time = words.size() > 2 ? parse_integer<std::int64_t>(words[1]) : std::nullopt;
    if (time && (words[0] == "written" || words[0] == "foreign")) {
      (words[0] == "written" ? record.written : record.foreign)
          .emplace(path::join(root, line.substr(words[0].size() + words[1].size() + 2)), *time);
    }
  }
  return record;
}

Result<void> save_product_record(Host& host, const std::string& directory, const std::string& root,
                                 const ProductRecord& record) {
  std::string text = fmt::format("{}{}\n", product_record_start, record.build_key);
  const auto add = [&](std::string_view label, const DatedFiles& files) {
    for (const auto& [file, time] : files) {
      if (!contains(file, "\n")) {
        text += fmt::format("{} {} {}\n", label, time.count(), path::relative_to(file, root));
      }
    }
  };
  add("written", record.written);
  add("foreign", record.foreign);
  return host.write_file(path::join(directory, product_record_name), text);
}

PathSet unchanged_among(const DatedFiles& files, const TreeListing& listing) {
  PathSet unchanged;
  for (const auto& [path, time] : files) {
    if (const auto now = listing.find(path); now != listing.end() && now->second.modified == time) {
      unchanged.insert(path);
    }
  }
  return unchanged;
}

}  // namespace cuready::build
