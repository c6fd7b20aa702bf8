// Max-min fair rates for flows that share resources. It knows nothing of networks or of time.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <boost/align/aligned_allocator_adaptor.hpp>

#include "sim/core/units.h"
#include "sim/cost/pricer.h"
#include "sim/engine/flow_id.h"
#include "sim/engine/heap.h"

namespace collsim {

/// Solves by raising a water level, as the textbook method does, but only where the last solution no longer holds.
///
/// Every flow is either *held* by one resource, its bottleneck, and runs at that resource's level, or is *loose* and
/// has no rate yet. A new flow is loose. Resources that have loose flows, or whose level is out of date, wait in a
/// queue, lowest level first. The first one either holds its flows at a new level or, if it has room to spare, lets
/// them loose; and only flows whose rate moves disturb their other resources. With all flows new this is plain water
/// filling; with one new flow among a million it touches a few dozen.
class FairShare {
 public:
  explicit FairShare(std::span<const Bandwidth> capacities);

  /// Spares the copying, and half the memory, that growing to so many flows would take.
  void reserve(std::size_t flows);

  /// Defines a flow over distinct resources. If it has any, it can be started and stopped any number of times. Ids
  /// are small, and are reused after `destroy`.
  FlowId create(std::span<const Use> uses);
  void destroy(FlowId flow);

  void start(FlowId flow);
  /// The flow must have been started before the last `solve`.
  void stop(FlowId flow);

  /// Brings every rate up to date. Gives the flows whose rate is new or has changed, perhaps more than once.
  std::span<const FlowId> solve();

  Bandwidth rate(FlowId flow) const { return Bandwidth{flows_[flow].rate}; }
  std::span<const Use> uses(FlowId flow) const {
    return {uses_.data() + flows_[flow].first_use, flows_[flow].use_count};
  }
  /// The resources that have held no flow so far.
  std::vector<ResourceId> never_limiting() const;

 private:
  static constexpr double unlimited = std::numeric_limits<double>::infinity();
  static constexpr ResourceId nobody = -1;

  struct Flow {
    double rate = 0;
    ResourceId holder = nobody;
    std::uint32_t first_use = 0;
    std::uint32_t use_count = 0;
  };

  /// A running flow, as its resource lists it.
  struct User {
    FlowId flow = 0;
    std::uint32_t use = 0;
  };

  struct alignas(64) Resource {
    double capacity = 0;
    double load_held_elsewhere = 0;  ///< Of the flows that other resources hold.
    double fastest_elsewhere = 0;    ///< None of those is faster than this.
    double sharing_weight = 0;       ///< Of the flows that share what is left: those held here, and the loose ones.
    double level = unlimited;        ///< The rate of the flows held here, or last held.
    double queued_at = unlimited;
    std::int32_t held_count = 0;
    std::int32_t loose_count = 0;
    std::int32_t user_count = 0;
    bool is_settled = false;  ///< Its level was set in this solve.
    bool disturbed = false;
  };

  /// A resource's flows, if those held elsewhere that are faster than some level were to share with its own.
  struct Split {
    double load_below = 0;
    double sharing_weight = 0;
    double fastest_below = 0;
    double slowest_above = unlimited;
  };

  struct Queued {
    double level = 0;
    ResourceId resource = 0;

    friend bool operator>(const Queued& a, const Queued& b) { return a.level > b.level; }
  };

  void find_bottleneck(FlowId id);
  void disturb(ResourceId id);
  void queue_disturbed();
  void queue(ResourceId id, double level);
  static double next_change(const Resource& resource);
  void settle(ResourceId id);
  double fair_level(ResourceId id);
  Split split_at(ResourceId id, double level) const;
  void let_loose(FlowId id);
  void hold(FlowId id, ResourceId holder, double rate);

  // An aligned `new` for each of many short simulations would fragment the heap by gigabytes.
  std::vector<Resource, boost::alignment::aligned_allocator_adaptor<std::allocator<Resource>>> resources_;
  std::vector<std::vector<User>> users_;  // For each resource.
  std::vector<Flow> flows_;
  std::vector<Use> uses_;
  std::vector<std::uint32_t> positions_;        // For each use, its place among the resource's users.
  std::vector<std::vector<FlowId>> destroyed_;  // By number of uses, so that their memory can serve again.

  std::vector<FlowId> started_;
  std::vector<ResourceId> disturbed_;
  std::vector<ResourceId> settled_;
  Heap<Queued> queue_;
  std::vector<FlowId> changed_;
};

}  // namespace collsim
