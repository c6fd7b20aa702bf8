// Counts how many of one step's transfers cross each resource, without holding them all.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "sim/cost/network_pricer.h"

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

/// One thread's share of the counting.
class LoadCounter {
 public:
  LoadCounter(const Network& network, const Schedule& schedule, Seed seed);

  std::span<const Bandwidth> capacities() const { return pricer_.capacities(); }
  /// Says whether the transfers of these members are simple enough.
  bool add(std::int32_t part, std::int32_t step, IndexRange members);
  StepLoads take();

 private:
  /// The way to one receiver, less the sender's own arc, and the number of transfers that have taken it.
  struct Way {
    std::int64_t count = 0;
    Duration latency;
    IndexRange uses;
    int first_place = 0;
  };

  std::optional<ArcId> sole_arc(const Part& part, int member) const;
  bool add_sender(std::int32_t part, std::int32_t send, int member, std::optional<ArcId> own_arc);
  bool find_way(const Journey& journey, std::optional<ArcId> own_arc);
  LatencyClass& class_of(Duration latency);
  void flush_ways();

  const Network& network_;
  const Schedule& schedule_;
  NetworkPricer pricer_;
  StepLoads loads_;
  std::vector<Way> ways_;  // By receiver.
  std::vector<int> receivers_with_ways_;
  std::vector<Use> uses_;
};

}  // namespace collsim
