#include "commands/compat/command.hpp"
#include "commands/common/shared_options.hpp"
#include "commands/compat/pytorch.hpp"
#include "commands/compat/report/report.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

class CompatCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    cuda_option(options, parts_.cuda, "A toolkit: 12.4, or 12 for any 12.x");
    options.option(
        "--gpu G",
        [this](const std::string& text) {
          return find_gpu(text).map([this](const NamedGpu& gpu) { parts_.gpus.push_back(gpu); });
        },
        "A GPU: 2080ti, \"jetson nano\", 7.5 or sm_75. May be repeated");
    arch_option(options, parts_.archs);
    version_option(options, "--driver V", parts_.driver, "A driver: 535 or 535.104.05");
    compiler_option(options, parts_.compiler,
                    "A host compiler: gcc-14, clang-17, msvc-19.29, v142 or vs2019");
    options.option(
        "--std N",
        [this](const std::string& text) {
          parts_.standard = parse_standard(text);
          return expect_value(parts_.standard.has_value(), text, "a C++ standard such as 17");
        },
        "A C++ standard: 17");
    options.option(
        "--torch V",
        [this](const std::string& text) {
          torch_ = parse_torch_name(text);
          return expect_value(torch_.has_value(), text, "a PyTorch such as 2.5.1 or 2.5.1+cu124");
        },
        "A PyTorch: 2.5.1+cu124, or 2.5.1 for the build that pip gives by default");
    version_option(options, "--cudnn V", parts_.cudnn, "A cuDNN release", parse_cudnn_name);
    version_option(options, "--cmake V", parts_.cmake, "A CMake release");
    version_option(options, "--glibc V", parts_.glibc, "A glibc release");
    options.option(
        "--os O",
        [this](const std::string& text) {
          platform_ = parse_platform(to_lower(text));
          return expect_value(platform_.has_value(), text, "linux, windows, wsl or jetson");
        },
        "linux (the default), windows, wsl or jetson");
    options.example("cuready compat --gpu \"GTX 1080\" --driver 580");
    options.example("cuready compat --cuda 12.4 --compiler gcc-14");
    options.example("cuready compat --torch 2.5.1+cu124 --gpu 5090");
  }

  Result<Report> run(Context& context) override {
    const bool is_msvc = parts_.compiler && parts_.compiler->family == CompilerFamily::msvc;
    parts_.platform = platform_.value_or(is_msvc ? Platform::windows : Platform::linux_pc);
    if (!torch_) {
      return compat_report(parts_, assess(parts_), context.style);
    }
    const TorchAssessment result = assess_with_torch(parts_, *torch_);
    Report report = compat_report(parts_, result.assessment, context.style);
    report.fields["torch"] = result.named ? Json(result.named->name()) : Json();
    return report;
  }

 private:
  Combination parts_;
  std::optional<Platform> platform_;
  std::optional<TorchName> torch_;
};

}  // namespace

std::unique_ptr<Subcommand> make_compat() {
  return std::make_unique<CompatCommand>();
}

}  // namespace cuready::cli
