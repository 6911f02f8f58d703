#include "binaries/judgement.hpp"
#include "binaries/read.hpp"
#include "commands/inspect/report/report.hpp"
#include "fuzz/target.hpp"

namespace cuready::fuzz {
namespace {

void fuzz_binary(std::string_view input) {
  const auto contents = inspect::read_contents(StringBytes(std::string(input)));
  if (!contents) {
    require(contents.error().kind == ErrorKind::unrecognised, "damage is called damage");
    return;
  }
  const inspect::MachineFacts target{.gpus = {{.name = "sm_90", .arch = {90}}},
                                     .driver = {.cuda = Version{12, 2}},
                                     .cpu = "x86_64",
                                     .glibc = Version{2, 27}};
  const inspect::Inspection inspection =
      inspect::judge("file", *contents, target, inspect::list_needed_libraries(*contents));
  require((inspection.verdict == Verdict::fails) == has_error(inspection.findings),
          "a binary fails exactly when there is an error finding");
  require_printable(inspection_report(inspection, {}));
}

Inputs binaries(const std::vector<std::string_view>& patterns) {
  return fixtures("binaries/fixtures", patterns);
}

}  // namespace

Targets binary_targets() {
  return {
      {"elf", fuzz_binary, [] { return binaries({"*.so", "*.o", "*.cubin"}); }, 300},
      {"pe", fuzz_binary, [] { return binaries({"*.dll", "*.obj"}); }, 300},
      {"archive", fuzz_binary, [] { return binaries({"*.a"}); }, 300},
      {"fatbin", fuzz_binary, [] { return binaries({"*.fatbin", "*.ptx"}); }, 300},
      {"zip", fuzz_binary, [] { return binaries({"*.whl"}); }, 300},
  };
}

}  // namespace cuready::fuzz
