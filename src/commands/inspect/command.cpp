#include "commands/inspect/command.hpp"
#include "commands/common/shared_options.hpp"
#include "commands/inspect/inspect_file.hpp"
#include "commands/inspect/report/report.hpp"

namespace cuready::cli {
namespace {

class InspectCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    const auto read_gpu = [this](const std::string& text) {
      return find_gpu(text).map([this](const NamedGpu& gpu) { named_.gpu = gpu; });
    };
    options.argument("FILE", file_, "An executable, library, object, wheel, cubin or PTX file");
    options.option("--gpu G", read_gpu, "Another machine's GPU, such as \"RTX 2080 Ti\" or sm_75");
    version_option(options, "--driver V", named_.driver,
                   "A driver, such as 535.104, or the CUDA version that nvidia-smi shows");
    options.example("cuready inspect ./app");
    options.example("cuready inspect torch-*.whl --gpu \"RTX 5090\" --driver 570");
  }

  Result<Report> run(Context& context) override {
    return inspect_file(context.host, file_, named_).map([&](const inspect::Inspection& result) {
      return inspection_report(result, context.style);
    });
  }

 private:
  std::string file_;
  inspect::NamedTarget named_;
};

}  // namespace

std::unique_ptr<Subcommand> make_inspect() {
  return std::make_unique<InspectCommand>();
}

}  // namespace cuready::cli
