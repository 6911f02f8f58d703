#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "commands/common/subject.hpp"
#include "host/console.hpp"
#include "host/host.hpp"
#include "output/report.hpp"
#include "util/interface.hpp"

namespace cuready::cli {

/// Where a command declares what it takes. The variables must outlive parsing.
class Options : public Interface {
 public:
  /// Takes a value; an error from it is bad usage.
  using Reader = std::function<Result<void>(const std::string&)>;

  virtual void flag(const std::string& name, bool& value, const std::string& help) = 0;
  /// `name` is "--cuda V": the option, and what the help calls its value. If it is given twice,
  /// `read` sees both.
  virtual void option(const std::string& name, Reader read, const std::string& help) = 0;
  /// A name in brackets, "[DIR]", is optional.
  virtual void argument(const std::string& name, std::string& value, const std::string& help) = 0;
  /// Everything after `--`, untouched.
  virtual void trailing(std::vector<std::string>& words, const std::string& help) = 0;
  /// A whole command line for the help.
  virtual void example(const std::string& line) = 0;

  void text_option(const std::string& name, std::string& value, const std::string& help) {
    option(
        name,
        [&value](const std::string& text) -> Result<void> {
          value = text;
          return {};
        },
        help);
  }
};

/// What every command runs with.
struct Context {
  Host& host;
  Console& console;
  Style style;
  /// --json: standard output is for the one object, so a child's output belongs on `err`.
  bool json = false;
  /// --yes
  bool yes = false;
  /// The command fills it in.
  Subject subject;
};

/// A flag that every command takes, before or after its name.
struct CommonFlag {
  std::string_view name;
  std::string_view help;
  std::string_view short_name;
};

inline constexpr CommonFlag json_flag{"--json", "Print one JSON object instead of text"};
inline constexpr CommonFlag yes_flag{"--yes", "Never ask before a change", "-y"};
inline constexpr std::array common_flags = {json_flag, yes_flag};

/// One command: its own options and its action.
class Subcommand : public Interface {
 public:
  virtual void declare(Options& options) = 0;
  virtual Result<Report> run(Context& context) = 0;
};

struct CommandEntry {
  /// "doctor", or "toolchain list" for one of a group.
  std::string_view name;
  std::string_view summary;
  /// Null for a group itself, which must come before its members.
  std::unique_ptr<Subcommand> (*make)();
};

}  // namespace cuready::cli
