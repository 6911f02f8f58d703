#include "fuzz/target.hpp"
#include "logs/explanation.hpp"
#include "logs/scanner.hpp"

namespace cuready::fuzz {
namespace {

explain::Scan scan_in_pieces(std::string_view log, std::size_t piece_size) {
  explain::Scanner scanner;
  for (std::size_t offset = 0; offset < log.size(); offset += piece_size) {
    scanner.feed(log.substr(offset, piece_size));
  }
  return scanner.finish();
}

void fuzz_log(std::string_view log) {
  const explain::Scan scan = scan_in_pieces(log, log.size());
  const Report report{.findings = explain::explain(scan, nullptr).findings};
  require_printable(report);

  const explain::Scan piecewise = scan_in_pieces(log, 1 + (log.size() % 61));
  require(render_json({.findings = explain::explain(piecewise, nullptr).findings}) ==
              render_json(report),
          "a log means the same in pieces of any size");

  if (explain::questions_about(scan).needs_machine) {
    static const explain::Machine machine{.inventory = sample_machine(),
                                          .libraries = {"/opt/cuda/lib64/libcudart.so.12"}};
    require_printable({.findings = explain::explain(scan, &machine).findings});
  }
}

}  // namespace

Targets log_targets() {
  return {{"log", fuzz_log, [] { return fixtures("logs/fixtures/logs"); }, 300}};
}

}  // namespace cuready::fuzz
