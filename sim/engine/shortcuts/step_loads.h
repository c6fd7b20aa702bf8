// Counts how many of one step's transfers cross each resource, without holding them all.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "sim/cost/network_pricer.h"
#include "sim/routing/gateways.h"

namespace collsim {

/// Weights are summed in fixed point, which gives the same in any order, and so on any number of threads.
inline constexpr double one_whole = 0x1p32;

/// The transfers of one step that have one latency.
struct LatencyClass {
  std::vector<std::int64_t> weights;  ///< For each arc, and then each reducer.
  /// For each arc, a bit for each place that it has on some transfer's way. Only the first places are kept.
  std::vector<std::uint16_t> places;
  int places_of_all = 16;        ///< Every transfer's way has this many.
  bool is_a_lanes_last = false;  ///< Some lane sends nothing with more latency.
};

/// Of transfers that are all of one size, and one leg each, perhaps with a reduction after it.
struct StepLoads {
  std::optional<Bytes> size;
  std::int64_t transfers = 0;
  std::map<Duration, LatencyClass> classes;
  bool has_idle_lane = false;

  /// Says whether the transfers are still that simple.
  bool merge(StepLoads&& other);
};

/// One thread's share of the counting. Senders with one gateway share their routes, which spares nearly all the routing
/// of an all-to-all.
class LoadCounter {
 public:
  LoadCounter(const Network& network, const Schedule& schedule, const Gateways& gateways, Seed seed);

  std::span<const Bandwidth> capacities() const { return pricer_.capacities(); }
  /// Says whether the transfers of these members are simple enough. Those with one gateway should come together.
  bool add(std::int32_t part, std::int32_t send, std::span<const int> members);
  /// Since the last `take`.
  std::int64_t transfers() const { return loads_.transfers; }
  StepLoads take();

 private:
  /// The way to one receiver from the end of a ramp, or from the sender, and how many transfers have taken it.
  struct Way {
    std::int64_t count = 0;
    Duration latency;
    IndexRange uses;
    int first_place = 0;
  };

  /// What one sender sends with one latency.
  struct Tally {
    Duration latency;
    std::int64_t transfers = 0;
    std::int64_t by_ramp = 0;  ///< Those whose ways leave out the ramp.
  };

  bool add_sender(std::int32_t part, std::int32_t send, int member);
  bool add_transfer(const Journey& journey, std::span<const ArcId> ramp);
  std::optional<Way> find_way(const Journey& journey);
  bool can_share(const Way& way, std::span<const ArcId> ramp) const;
  Tally& tally_of(Duration latency);
  LatencyClass& class_of(Duration latency);
  void add_way(const Way& way);
  void flush_ways();

  const Network& network_;
  const Schedule& schedule_;
  const Gateways& gateways_;
  NetworkPricer pricer_;
  StepLoads loads_;
  std::vector<Tally> tallies_;
  std::vector<Way> ways_;  // By receiver, from the present gateway.
  std::vector<int> receivers_with_ways_;
  std::vector<Use> uses_;
};

}  // namespace collsim
