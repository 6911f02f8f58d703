#pragma once

#include <functional>
#include <string>

#include "commands/common/subcommand.hpp"

namespace cuready::cli {

/// A file that an option asks a long-running command to write.
class OutputFile {
 public:
  void declare(Options& options, const std::string& name, const std::string& help);

  [[nodiscard]] bool is_wanted() const { return !path_.empty(); }
  /// As it was typed.
  [[nodiscard]] const std::string& path() const { return path_; }
  /// For before the work: bad usage if the file plainly cannot be written.
  [[nodiscard]] Result<void> check(const HostReader& host) const;
  /// Does nothing unless it is wanted. A failure is added to `report`, whose results still stand.
  void write(Context& context, const std::function<std::string()>& contents, Report& report) const;

 private:
  std::string path_;
};

}  // namespace cuready::cli
