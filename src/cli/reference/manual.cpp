#include "cli/commands.hpp"
#include "cli/reference/pages.hpp"
#include "commands/common/shared_options.hpp"

namespace cuready::cli {
namespace {

class ManualCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    const auto read_format = [this](const std::string& text) {
      as_man_page_ = text == "man";
      return expect_value(as_man_page_ || text == "markdown", text, "markdown or man");
    };
    options.option("--format F", read_format, "markdown (the default) or man");
    options.example("cuready manual --format man | man -l -");
  }

  Result<Report> run(Context& /*context*/) override {
    const auto commands = describe_commands(all_commands());
    const std::string page = as_man_page_ ? man_page(commands) : markdown_reference(commands);
    return Report{.body = page, .fields = {{"page", page}}};
  }

 private:
  bool as_man_page_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_manual() {
  return std::make_unique<ManualCommand>();
}

}  // namespace cuready::cli
