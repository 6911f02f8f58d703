#include "cli/commands.hpp"
#include "doctor/driver_faults.hpp"
#include "probe/machine.hpp"
#include "report/devices_report.hpp"

namespace cuready::cli {
namespace {

class DevicesCommand final : public Subcommand {
 public:
  void declare(Options& options) override { options.example("cuready devices --json"); }

  Result<Report> run(Context& context) override {
    const Inventory inventory = probe_gpus(context.host);
    return devices_report(inventory.driver, driver_faults(inventory), context.style);
  }
};

}  // namespace

std::unique_ptr<Subcommand> make_devices() {
  return std::make_unique<DevicesCommand>();
}

}  // namespace cuready::cli
