#include "sim/schedule/listing.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>
#include <utility>

#include <boost/sort/spreadsort/integer_sort.hpp>

#include "sim/schedule/address.h"
#include "sim/schedule/count.h"
#include "sim/schedule/switch_flows.h"

namespace collsim {
namespace {

constexpr std::int32_t none = -1;

std::uint64_t packed(std::int32_t high, std::int32_t low) {
  return static_cast<std::uint64_t>(high) << 32U | static_cast<std::uint32_t>(low);
}

/// Sorts stably, in linear time, by a key that is not negative.
template <typename KeyOf>
std::vector<std::int32_t> sorted_by(const std::vector<std::int32_t>& indexes, const KeyOf& key_of) {
  std::vector<std::uint64_t> keys(indexes.size());
  for (std::int32_t place = 0; place < count(keys); ++place) keys[place] = packed(key_of(indexes[place]), place);
  boost::sort::spreadsort::integer_sort(keys.begin(), keys.end());
  std::vector<std::int32_t> sorted(indexes.size());
  std::ranges::transform(keys, sorted.begin(), [&](auto key) { return indexes[static_cast<std::uint32_t>(key)]; });
  return sorted;
}

/// For each transfer, a number that those of its sender and lane share.
std::vector<std::int32_t> lane_numbers(const Listing& listing) {
  std::unordered_map<std::uint64_t, std::int32_t> numbers;
  std::vector<std::int32_t> lanes;
  lanes.reserve(listing.transfers.size());
  for (const Transfer& transfer : listing.transfers) {
    const auto next = static_cast<std::int32_t>(numbers.size());
    lanes.push_back(numbers.try_emplace(packed(transfer.from, transfer.lane), next).first->second);
  }
  return lanes;
}

/// Keeps, for each slot, the chain of writes that its contents are made of: a copy, and the sums since.
class WaitFinder {
 public:
  explicit WaitFinder(const Listing& listing)
      : listing_{listing},
        lanes_{lane_numbers(listing)},
        last_waiter_(listing.transfers.size(), none),
        newest_(listing.members) {
    waits_.ranges.resize(listing.transfers.size());
    listing.for_each_step([this](std::span<const std::int32_t> step) {
      for (const std::int32_t index : step) read(index);
      for (const std::int32_t index : step) write(index);
    });
  }

  SlotWaits take() { return std::move(waits_); }

 private:
  struct Write {
    std::int32_t transfer = 0;
    std::int32_t earlier = none;
    std::int32_t last_reader = none;  ///< A lane that has waited for this write and all the earlier ones.
  };

  struct Newest {
    std::int32_t write = none;
  };

  void read(std::int32_t index) {
    const Transfer& transfer = listing_.transfers[index];
    const std::int32_t lane = lanes_[index];
    const std::int32_t first = count(waits_.writers);
    listing_.for_each_slot(transfer, [&](std::int32_t source, std::int32_t /*target*/) {
      for (std::int32_t at = newest_[{transfer.from, transfer.source, source}].write; at != none;
           at = writes_[at].earlier) {
        if (std::exchange(writes_[at].last_reader, lane) == lane) break;
        const std::int32_t writer = writes_[at].transfer;
        if (std::exchange(last_waiter_[writer], lane) != lane) waits_.writers.push_back(writer);
      }
    });
    waits_.ranges[index] = {first, count(waits_.writers)};
  }

  void write(std::int32_t index) {
    const Transfer& transfer = listing_.transfers[index];
    if (transfer.is_own_branch()) return;
    listing_.for_each_slot(transfer, [&](std::int32_t /*source*/, std::int32_t target) {
      const std::int32_t earlier = std::exchange(newest_[{transfer.to, transfer.target, target}].write, count(writes_));
      writes_.push_back({index, transfer.action == Action::reduce ? earlier : none});
    });
  }

  const Listing& listing_;
  std::vector<std::int32_t> lanes_;        // For each transfer.
  std::vector<std::int32_t> last_waiter_;  // For each transfer, a lane that has waited for it.
  PerSlot<Newest> newest_;
  std::vector<Write> writes_;
  SlotWaits waits_;
};

/// Makes the program's last step the one that `transfer` is in.
void open_step(Program& program, const Transfer& transfer, const Transfer* before) {
  const std::int32_t step = count(program.steps);
  const bool is_new_lane = before == nullptr || before->from != transfer.from || before->lane != transfer.lane;
  if (is_new_lane) program.lanes.push_back({.members = {transfer.from, transfer.from + 1}, .steps = {step, step}});
  if (!is_new_lane && before->step == transfer.step) return;
  program.steps.push_back(
      {.waits = {count(program.waits)}, .sends = {count(program.sends)}, .repeat = {step, step + 1}});
  ++program.lanes.back().steps.end;
}

/// The sends of each flow: those of one lane and step that copy the same slots from a member, or add to the same ones.
std::vector<SwitchFlow> switch_flows_in(const Listing& listing, std::span<const std::int32_t> order) {
  std::map<std::vector<std::int32_t>, SwitchFlow> by_key;
  for (std::int32_t send = 0; send < std::ssize(order); ++send) {
    const Transfer& transfer = listing.transfers[order[send]];
    if (!transfer.in_switches) continue;
    const bool sums = transfer.action == Action::reduce;
    std::vector<std::int32_t> key{transfer.step, transfer.lane, sums ? 1 : 0, sums ? transfer.to : transfer.from,
                                  static_cast<std::int32_t>(sums ? transfer.target : transfer.source)};
    listing.for_each_slot(transfer, [&](auto source, auto target) { key.push_back(sums ? target : source); });
    by_key[key].push_back(send);
  }
  std::vector<SwitchFlow> flows;
  flows.reserve(by_key.size());
  for (auto& entry : by_key) flows.push_back(std::move(entry.second));
  return flows;
}

}  // namespace

std::int32_t Listing::add(Transfer transfer, std::span<const SlotRun> its_runs,
                          std::span<const std::int32_t> also_after) {
  transfer.runs.first = count(runs);
  transfer.after.first = count(after);
  runs.insert(runs.end(), its_runs.begin(), its_runs.end());
  after.insert(after.end(), also_after.begin(), also_after.end());
  transfer.runs.end = count(runs);
  transfer.after.end = count(after);
  transfers.push_back(transfer);
  return count(transfers) - 1;
}

std::int64_t Listing::size_of(const Transfer& transfer) const {
  std::int64_t size = 0;
  for (const SlotRun& run : transfer.runs.of(runs)) size += run.count;
  return transfer.size ? *transfer.size : size;
}

std::vector<std::int32_t> Listing::in_step_order() const {
  std::vector<std::int32_t> indexes(transfers.size());
  std::iota(indexes.begin(), indexes.end(), 0);
  return sorted_by(indexes, [this](std::int32_t index) { return transfers[index].step; });
}

void extend(std::vector<SlotRun>& runs, const SlotRun& run) {
  if (!runs.empty() && runs.back().source + runs.back().count == run.source &&
      runs.back().target + runs.back().count == run.target) {
    runs.back().count += run.count;
  } else {
    runs.push_back(run);
  }
}

SlotWaits slot_waits(const Listing& listing) { return WaitFinder{listing}.take(); }

Program build(Listing listing) {
  const SlotWaits waits = slot_waits(listing);
  const std::vector<std::int32_t> lanes = lane_numbers(listing);
  const std::vector<std::int32_t> order =
      sorted_by(listing.in_step_order(), [&](std::int32_t index) { return lanes[index]; });
  std::vector<std::int32_t> send_of(order.size());
  for (std::int32_t send = 0; send < count(order); ++send) send_of[order[send]] = send;

  Program program{.members = listing.members, .slots = listing.slots};
  program.sends.reserve(order.size());
  program.steps.reserve(order.size());
  program.waits.reserve(waits.writers.size() + listing.after.size());
  const auto see_the_listing = std::make_shared<const Payload>(Payload{.count = 0});
  const Transfer* before = nullptr;
  for (const std::int32_t index : order) {
    const Transfer& transfer = listing.transfers[index];
    open_step(program, transfer, std::exchange(before, &transfer));
    for (const auto awaited : {waits.of(index), transfer.after.of(listing.after)}) {
      for (const std::int32_t earlier : awaited) program.waits.push_back({.send = send_of[earlier]});
    }
    program.sends.push_back({.to = {.member = transfer.to},
                             .from = {.member = transfer.from},
                             .receivers = {transfer.to, transfer.to + 1},
                             .size = listing.size_of(transfer),
                             .action = transfer.action,
                             .step = count(program.steps) - 1,
                             .payload = see_the_listing});
    program.steps.back().waits.end = count(program.waits);
    program.steps.back().sends.end = count(program.sends);
  }
  join_switch_flows(program, switch_flows_in(listing, order));
  program.listing = std::make_shared<const Listing>(std::move(listing));
  return program;
}

}  // namespace collsim
