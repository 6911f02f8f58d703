#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "host/console.hpp"
#include "model/finding.hpp"

namespace cuready::remote {

/// Passes a target's output on to `console` with local paths in place of the mirror's, so that an
/// editor opens the file that a compiler names.
class LocalPaths final : public Console {
 public:
  /// `roots` are the spellings of the mirror's root. Standard output is left as it is unless
  /// `covers_out`, since a program's may be data.
  LocalPaths(Console& console, std::vector<std::string> roots, std::string local_root,
             bool covers_out);
  ~LocalPaths() override;

  void write(Channel channel, std::string_view bytes) override;
  ByteStream& input() override { return console_->input(); }
  [[nodiscard]] bool is_terminal(Channel channel) const override {
    return console_->is_terminal(channel);
  }

  [[nodiscard]] std::string localised(std::string_view text) const;
  /// Its fixes keep the target's paths, since they are run there.
  void localise(Finding& finding) const;

 private:
  Console* console_;
  std::vector<std::string> roots_;
  std::string local_root_;
  bool covers_out_;
  /// For `out` and `err`: what may be the start of a root.
  std::array<std::string, 2> held_;
};

}  // namespace cuready::remote
