#pragma once

#include <string>
#include <string_view>

#include "logs/explanation.hpp"
#include "logs/scanner.hpp"

namespace cuready::explain {

inline Scan scan_text(std::string_view log, std::size_t piece_size = 4096) {
  Scanner scanner;
  for (std::size_t at = 0; at < log.size(); at += piece_size) {
    scanner.feed(log.substr(at, piece_size));
  }
  return scanner.finish();
}

inline Explanation explain_text(std::string_view log, const Machine* machine = nullptr) {
  return explain(scan_text(log), machine);
}

inline Finding root_of(std::string_view log, const Machine* machine = nullptr) {
  return explain_text(log, machine).findings.at(0);
}

/// What a finding says in its own words: its summary and its fixes.
inline std::string advice_of(const Finding& finding) {
  std::string text = finding.summary;
  for (const Fix& fix : finding.fixes) {
    text += "\n" + fix.summary + "\n" + fix.command;
  }
  return text;
}

}  // namespace cuready::explain
