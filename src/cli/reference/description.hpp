#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands/common/subcommand.hpp"

// What the commands declare, as plain values. The manual and the completions are made from it, so
// they cannot drift from what the program accepts.
namespace cuready::cli {

struct ParameterDescription {
  /// "--cuda", or an argument as in "[DIR]".
  std::string name;
  /// What the help calls an option's value; "" for a flag or an argument.
  std::string value;
  std::string help;

  /// "--cuda V"
  [[nodiscard]] std::string usage() const;
};

struct CommandDescription {
  /// "doctor" or "toolchain list".
  std::string name;
  std::string summary;
  /// A group has nothing but its members.
  bool is_group = false;
  std::vector<ParameterDescription> arguments;
  /// Without those that every command takes.
  std::vector<ParameterDescription> options;
  /// What may follow `--`; "" if nothing may.
  std::string trailing;
  std::vector<std::string> examples;

  /// "cuready run [PATH] [OPTIONS] [-- ...]"
  [[nodiscard]] std::string usage() const;
  /// The arguments, the options and `--`, in the order of the usage.
  [[nodiscard]] std::vector<ParameterDescription> parameters() const;
};

std::vector<CommandDescription> describe_commands(std::span<const CommandEntry> commands);
/// The options that every command takes.
std::vector<ParameterDescription> common_options();

}  // namespace cuready::cli
