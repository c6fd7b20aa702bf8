// A topology as traffic sees it, with the indexes that all its routers share.
#pragma once

#include <memory>

#include "sim/routing/arc_graph.h"
#include "sim/topology/topology.h"

namespace collsim {

class Backbone;
class Neighbourhoods;
class WidthForest;

/// Threads may share a network. The topology must outlive it. Each index is built when it is first asked for.
class Network : public ArcGraph {
 public:
  explicit Network(const Topology& topology);
  Network(Network&& other) noexcept;
  Network& operator=(Network&& other) noexcept;
  ~Network();

  const WidthForest& width_forest(Scope scope, bool avoids_cpus) const;
  std::shared_ptr<const Backbone> backbone(ArcFilter filter) const;
  const Neighbourhoods& neighbourhoods() const;

 private:
  struct Indexes;
  std::unique_ptr<Indexes> indexes_;
};

}  // namespace collsim
