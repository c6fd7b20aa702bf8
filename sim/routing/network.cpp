#include "sim/routing/network.h"

#include <array>
#include <map>
#include <mutex>
#include <optional>

#include "sim/core/lazy.h"
#include "sim/routing/backbone.h"
#include "sim/routing/neighbourhoods.h"
#include "sim/routing/width_forest.h"

namespace collsim {
namespace {

/// Real machines need a handful, one for each bandwidth that limits some path.
constexpr std::size_t most_backbones = 64;

}  // namespace

struct Network::Indexes {
  std::mutex mutex;
  std::array<std::optional<WidthForest>, ArcFilter::kinds> forests;
  std::map<int, std::shared_ptr<const Backbone>> backbones;
  Lazy<Neighbourhoods> neighbourhoods;
};

Network::Network(const Topology& topology) : ArcGraph{topology}, indexes_{std::make_unique<Indexes>()} {}
Network::Network(Network&& other) noexcept = default;
Network& Network::operator=(Network&& other) noexcept = default;
Network::~Network() = default;

const WidthForest& Network::width_forest(Scope scope, bool avoids_cpus) const {
  const ArcFilter filter{.scope = scope, .avoids_cpus = avoids_cpus};
  const std::scoped_lock lock{indexes_->mutex};
  std::optional<WidthForest>& forest = indexes_->forests[filter.kind()];
  if (!forest) forest.emplace(*this, filter);
  return *forest;
}

std::shared_ptr<const Backbone> Network::backbone(ArcFilter filter) const {
  const std::scoped_lock lock{indexes_->mutex};
  if (indexes_->backbones.size() > most_backbones) indexes_->backbones.clear();
  std::shared_ptr<const Backbone>& backbone = indexes_->backbones[filter.number()];
  if (!backbone) backbone = std::make_shared<const Backbone>(*this, filter);
  return backbone;
}

const Neighbourhoods& Network::neighbourhoods() const {
  return indexes_->neighbourhoods.get([&] { return Neighbourhoods{*this}; });
}

}  // namespace collsim
