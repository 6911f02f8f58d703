#include "toolchain/install/shopping.hpp"

#include <algorithm>
#include <map>

#include "toolchain/install/manual_steps.hpp"

namespace cuready {
namespace {

/// Asks one package manager, and about each part only once.
class OfferBook {
 public:
  explicit OfferBook(Installer& installer) : installer_(&installer) {}

  /// Nothing unless it has them all.
  Attempt<std::optional<PartOrders>> offers(PartOrders orders) {
    for (PartOrder& order : orders) {
      const std::string name = order.part.name();
      if (!answers_.contains(name)) {
        auto answer = is_installable(order) ? installer_->offer(order) : std::nullopt;
        if (!answer) {
          return tl::unexpected(answer.error());
        }
        answers_[name] = std::move(*answer);
      }
      if (!answers_[name]) {
        return std::nullopt;
      }
      order.part = *answers_[name];
    }
    return orders;
  }

  /// Those of `orders` that it was asked for and lacks.
  [[nodiscard]] std::vector<ToolchainPart> refused(const PartOrders& orders) const {
    std::vector<ToolchainPart> parts;
    for (const PartOrder& order : orders) {
      if (const auto answer = answers_.find(order.part.name());
          answer != answers_.end() && !answer->second) {
        parts.push_back(order.part);
      }
    }
    return parts;
  }

 private:
  /// The packages for Arm are for servers, and do not run on a Jetson.
  static bool is_installable(const PartOrder& order) {
    return order.system.platform != Platform::jetson || order.part.kind != PartKind::cuda;
  }

  Installer* installer_;
  std::map<std::string, std::optional<ToolchainPart>> answers_;
};

}  // namespace

Attempt<Purchase> find_purchase(Host& host, Console& console,
                                std::span<const PartOrders> alternatives,
                                const Inventory& inventory) {
  if (alternatives.front().empty()) {
    return Purchase{};
  }
  // Windows' toolkits and compilers come with installers of their own.
  const bool may_shop = inventory.system.platform != Platform::windows;
  const std::shared_ptr<Installer> conda = may_shop ? find_conda_installer(host, console) : nullptr;
  const std::shared_ptr<Installer> wheels =
      may_shop ? find_wheel_installer(host, console) : nullptr;
  std::vector<ToolchainPart> refused;
  for (const std::shared_ptr<Installer>& installer : {conda, wheels}) {
    if (!installer) {
      continue;
    }
    console.progress(installer == conda ? "Asking what conda-forge offers"
                                        : "Asking what pip offers");
    OfferBook book(*installer);
    for (std::size_t index = 0; index < alternatives.size(); ++index) {
      auto offers = book.offers(alternatives[index]);
      if (!offers) {
        return tl::unexpected(offers.error());
      }
      if (*offers) {
        return Purchase{
            .alternative = index, .orders = std::move(**offers), .installer = installer};
      }
    }
    if (refused.empty()) {
      refused = book.refused(alternatives.front());
    }
  }
  if (!conda && !wheels) {
    std::ranges::transform(alternatives.front(), std::back_inserter(refused), &PartOrder::part);
  }
  return tl::unexpected(
      manual_steps(refused, inventory, {.conda = conda != nullptr, .wheels = wheels != nullptr}));
}

}  // namespace cuready
