#include "commands/bench/bench.hpp"

#include "commands/bench/analysis/sizes.hpp"
#include "commands/bench/command.hpp"
#include "commands/bench/report/report.hpp"
#include "commands/common/on_option.hpp"
#include "commands/common/output_file.hpp"
#include "commands/common/shared_options.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

class BenchCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    const auto read_sizes = [this](const std::string& text) {
      return parse_bench_sizes(text).map([&](const auto& sizes) { append(request_.sizes, sizes); });
    };
    const auto read_suite = [this](const std::string& text) {
      return parse_suites(text).map([&](const auto& suites) { request_.suites = suites; });
    };
    options.option("--sizes N[,N...]", read_sizes,
                   "Lengths of the array (default: 1e3 to 1e6), the rows or the longest segment");
    options.option("--suite S", read_suite,
                   "curves (one array; the default), rows, segments or all");
    plot_.declare(options, "--plot F.svg", "Write a log-log plot");
    csv_.declare(options, "--csv F", "Write the figures as CSV");
    toolchain_options(options, toolchain_);
    on_.declare(options);
    options.example("cuready bench --plot bench.svg");
    options.example("cuready bench --suite rows --sizes 16,100,1024 --csv rows.csv");
  }

  Result<Report> run(Context& context) override {
    if (const std::string kind = to_lower(path::extension(plot_.path()));
        kind == ".png" || kind == ".pdf" || kind == ".jpg") {
      context.console.progress(
          "The plot will be SVG, whatever its name; a browser opens it as .svg");
    }
    const auto measure = [&](Host& host, const ToolchainRequest& toolchain) {
      return prepare(host, host.facts().working_directory, toolchain)
          .map([&](const Preparation& preparation) {
            return report_on(run_benchmark(host, context.console, preparation, request_), context);
          });
    };
    return plot_.check(context.host)
        .and_then([&] { return csv_.check(context.host); })
        .and_then([&] { return on_.run(context, toolchain_, measure); });
  }

 private:
  Report report_on(const BenchResult& result, Context& context) const {
    Report report{.findings = result.findings};
    if (!result.benchmark) {
      return report;
    }
    const Benchmark& benchmark = *result.benchmark;
    report.fields = benchmark_fields(benchmark);
    plot_.write(context, [&] { return render_benchmark_plot(benchmark); }, report);
    csv_.write(context, [&] { return render_benchmark_csv(benchmark); }, report);
    report.body = render_benchmark(benchmark, context.style);
    return report;
  }

  BenchRequest request_;
  OutputFile plot_;
  OutputFile csv_;
  ToolchainRequest toolchain_;
  OnOption on_;
};

}  // namespace

std::unique_ptr<Subcommand> make_bench() {
  return std::make_unique<BenchCommand>();
}

}  // namespace cuready::cli
