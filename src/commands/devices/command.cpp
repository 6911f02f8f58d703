#include "commands/devices/command.hpp"
#include "commands/common/on_option.hpp"
#include "commands/devices/report/report.hpp"
#include "diagnosis/driver_faults.hpp"
#include "probe/machine.hpp"

namespace cuready::cli {
namespace {

class DevicesCommand final : public Subcommand {
 public:
  void declare(Options& options) override {
    on_.declare(options);
    options.example("cuready devices --json");
  }

  Result<Report> run(Context& context) override {
    return on_.run(context, [&](const Host& machine) -> Result<Report> {
      const Inventory inventory = probe_gpus(machine);
      return devices_report(inventory.driver, driver_faults(inventory), context.style);
    });
  }

 private:
  OnOption on_;
};

}  // namespace

std::unique_ptr<Subcommand> make_devices() {
  return std::make_unique<DevicesCommand>();
}

}  // namespace cuready::cli
