#include <fmt/format.h>

#include "commands/common/on_option.hpp"
#include "commands/target/command.hpp"
#include "commands/target/copy_key.hpp"
#include "compat/causes.hpp"
#include "remote/slurm.hpp"
#include "remote/targets.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

Json stored_target_json(const Target& target) {
  return {{"name", target.name},
          {"address", address_of(target)},
          {"ssh_config", target.ssh_config.empty() ? Json() : Json(target.ssh_config)},
          {"srun_options", target.srun_options}};
}

/// As `target add` takes them.
std::string stored_target_options(const Target& target) {
  std::vector<std::string> words;
  if (!target.ssh_config.empty()) {
    words = {"--ssh-config", target.ssh_config};
  }
  if (!target.srun_options.empty()) {
    words.emplace_back("--");
    words.insert(words.end(), target.srun_options.begin(), target.srun_options.end());
  }
  return shell_join(words);
}

class TargetAddCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("NAME", name_, "What --on will call it");
    options.argument("ADDRESS", address_,
                     "ssh://[user@]host[:port], an SSH alias, or slurm://[login-host]/partition");
    ssh_config_option(options, ssh_config_);
    options.flag("--copy-key", copies_key_, "Set up a login that needs no password");
    options.trailing(srun_options_, "For Slurm, options for srun");
    options.example("cuready target add nano ssh://me@192.168.55.1 --copy-key");
    options.example("cuready target add hpc slurm://login.example.org/gpu -- --gres=gpu:1");
  }

  Result<Report> run(Context& context) override {
    const auto target = described_target(context.host);
    if (!target) {
      return failure(target.error());
    }
    if (auto problem =
            copies_key_ ? remote::copy_key(context.host, context.console, *target) : std::nullopt) {
      return Report{.findings = {std::move(*problem)},
                    .closing = name_ + " was not added.\n",
                    .remarks_to_stderr = true};
    }
    const auto earlier = remote::load_named_target(context.host, name_);
    if (earlier && *earlier != *target) {
      context.console.progress(fmt::format("Replacing {}, which was {} {}", name_,
                                           address_of(*earlier), stored_target_options(*earlier)));
    }
    return remote::save_target(context.host, *target).map([&] {
      return Report{.body = fmt::format("{} Added {}. Try `cuready check --on {}`.\n",
                                        context.style.mark(Mark::good), name_, name_),
                    .fields = {{"target", stored_target_json(*target)}}};
    });
  }

 private:
  [[nodiscard]] Result<Target> described_target(const HostReader& local) const {
    if (!is_target_name(name_)) {
      return failure(ErrorKind::usage,
                     fmt::format("'{}' cannot name a target: start with a letter or a digit, and "
                                 "go on with up to 63 of those, '.', '_' and '-'",
                                 name_));
    }
    auto target = parse_target_address(address_);
    if (!target) {
      return target;
    }
    if (!srun_options_.empty() && target->kind != TargetKind::slurm) {
      return failure(ErrorKind::usage, "only a slurm:// target takes options after --");
    }
    if (!target->login && (copies_key_ || !ssh_config_.empty())) {
      return failure(ErrorKind::usage, address_ + " has no login host, so SSH is not used");
    }
    target->name = name_;
    target->srun_options = srun_options_;
    return remote::check_srun_options(srun_options_).and_then([&] {
      return with_ssh_config(local, std::move(*target), ssh_config_);
    });
  }

  std::string name_;
  std::string address_;
  std::string ssh_config_;
  std::vector<std::string> srun_options_;
  bool copies_key_ = false;
};

class TargetListCommand final : public Subcommand {
 public:
  void declare(Options& options) override { options.example("cuready target list --json"); }

  Result<Report> run(Context& context) override {
    Report report{.fields = {{"targets", Json::array()}}};
    std::vector<std::vector<std::string>> rows;
    for (const Result<Target>& target : remote::list_targets(context.host)) {
      if (target) {
        rows.push_back({target->name, address_of(*target), stored_target_options(*target)});
        report.fields["targets"].push_back(stored_target_json(*target));
      } else {
        report.findings.push_back(with_severity(finding_from(target.error()), Severity::warning));
      }
    }
    report.body = rows.empty() ? "No targets. `cuready target add NAME ssh://HOST` adds one.\n"
                               : format_table(rows);
    return report;
  }
};

class TargetRemoveCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    options.argument("NAME", name_, "The target to forget; nothing on it is changed");
    options.example("cuready target remove nano");
  }

  Result<Report> run(Context& context) override {
    return remote::remove_target(context.host, name_).map([&] {
      return Report{.body = fmt::format("{} Removed {}\n", context.style.mark(Mark::good), name_),
                    .fields = {{"removed", name_}}};
    });
  }

 private:
  std::string name_;
};

}  // namespace

std::unique_ptr<Subcommand> make_target_add() {
  return std::make_unique<TargetAddCommand>();
}

std::unique_ptr<Subcommand> make_target_list() {
  return std::make_unique<TargetListCommand>();
}

std::unique_ptr<Subcommand> make_target_remove() {
  return std::make_unique<TargetRemoveCommand>();
}

}  // namespace cuready::cli
