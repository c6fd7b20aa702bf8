#include "sim/analysis/faults/faults.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "sim/analysis/faults/likeness.h"
#include "sim/analysis/field.h"
#include "sim/core/threads.h"

namespace collsim {
namespace {

/// How far apart two failures' times may be: after choosing again, and after rerouting alone.
struct Tolerance {
  double again = 0;
  double rerouted = 0;
};

/// A borrowed time may be off by 0.5%. Rerouted traffic collides more by chance, and may be off by twice that.
constexpr Tolerance tolerance_in_probe{0.001, 0.001};
constexpr Tolerance tolerance_of_samples{0.003, 0.007};

/// What a failure costs is counted in transfers. Beyond this many, the engine's shortcuts take over.
constexpr std::int64_t most_transfers_counted = 5'000'000;
/// Routing, planning and bounds take as long for a link as so many transfers do.
constexpr std::int64_t transfers_for_a_link = 20;
/// About an hour on one core.
constexpr std::int64_t most_transfers = 5'000'000'000;

constexpr std::string_view way_out = "try fewer nodes, or single failures with `collsim run --cut`";

using Indexes = std::vector<std::size_t>;

std::int64_t routing_work(const Topology& topology) { return transfers_for_a_link * std::ssize(topology.links); }

bool agree(const Aftermath& a, const Aftermath& b, Tolerance tolerance) {
  const auto are_close = [](Duration x, Duration y, double share) {
    return std::max(x, y) <= std::min(x, y) * (1 + share);
  };
  return a.result && b.result && a.result->algorithm == b.result->algorithm &&
         are_close(a.result->time, b.result->time, tolerance.again) &&
         a.rerouted.has_value() == b.rerouted.has_value() &&
         are_close(a.rerouted.value_or(Duration{}), b.rerouted.value_or(Duration{}), tolerance.rerouted);
}

bool meet(const Failure& a, const Failure& b) {
  const auto is_in_b = [&](DeviceId device) { return device == b.device || device == b.other_end; };
  return is_in_b(a.device) || (a.other_end && is_in_b(*a.other_end));
}

/// What happens at a given time or by chance leaves no mark that would tell failures apart.
bool allows_sharing(const Topology& topology, const SimulationOptions& options) {
  return !options.exact && options.surroundings.are_quiet() && options.surroundings.trials == 1 &&
         topology.stragglers.empty() && topology.timed_faults.empty();
}

/// A failure inside a node may borrow all its figures, but any other is at least routed.
void require_manageable(std::span<const Failure> failures, const Topology& topology) {
  if (failures.empty()) throw InputError{fmt::format("'{}' has no link, NIC or switch that can fail", topology.name)};
  if (std::ssize(failures) > most_failures) {
    throw InputError{fmt::format("'{}' has {} links, NICs and switches that can fail; the limit is {}; {}",
                                 topology.name, failures.size(), most_failures, way_out)};
  }
  const std::int64_t outside = std::ranges::count_if(failures, [&](const Failure& failure) {
    return !topology.devices[failure.device].node && !topology.devices[failure.other_end.value_or(failure.device)].node;
  });
  if (const std::int64_t most = most_transfers / routing_work(topology); outside > most) {
    throw InputError{fmt::format(
        "'{}' has {} links and switches outside its nodes that can fail; with {} links, the limit is {}; {}",
        topology.name, outside, topology.links.size(), most, way_out)};
  }
}

/// Finds the aftermath of each failure at one size, by simulating it or one like it.
class Inquiry {
 public:
  Inquiry(const Baseline& baseline, std::span<const Failure> failures)
      : baseline_{baseline}, failures_{failures}, aftermaths_(failures.size()), lenders_(failures.size()) {
    std::iota(lenders_.begin(), lenders_.end(), 0);
  }

  std::int64_t transfers_for(std::size_t failures) const {
    const std::int64_t of_one =
        std::min(baseline_.result().transfers, most_transfers_counted) + routing_work(baseline_.topology());
    return static_cast<std::int64_t>(failures) * of_one * baseline_.options().surroundings.trials;
  }

  /// Simulates two of each class, and lends their times to the rest if they agree.
  void share() {
    const std::vector<Indexes> all = classes();
    Indexes samples;
    for (const Indexes& members : all) samples.insert(samples.end(), {members.front(), second_sample(members)});
    simulate(samples);
    for (const Indexes& members : all) {
      const Aftermath& first = *aftermaths_[members.front()];
      const auto agrees = [&](std::size_t member) {
        return !aftermaths_[member] || agree(first, *aftermaths_[member], tolerance_of_samples);
      };
      if (!std::ranges::all_of(members, agrees)) continue;
      for (const std::size_t member : members) {
        if (!aftermaths_[member]) lenders_[member] = members.front();
      }
    }
  }

  /// Simulates all that borrow nothing.
  FaultRanking finish() {
    for (std::size_t& lender : lenders_) lender = lenders_[lender];
    simulate(lenders_);
    for (std::size_t index = 0; index < failures_.size(); ++index) {
      if (!aftermaths_[lenders_[index]]->result) lenders_[index] = index;
    }
    simulate(lenders_);
    FaultRanking ranking{baseline_.result()};
    for (std::size_t index = 0; index < failures_.size(); ++index) {
      const std::size_t lender = lenders_[index];
      const Aftermath& aftermath = *aftermaths_[lender];
      (aftermath.result ? ranking.survived : ranking.stranding)
          .push_back({failures_[index], aftermath, lender != index ? std::optional{failures_[lender]} : std::nullopt});
    }
    std::ranges::stable_sort(ranking.survived, std::greater{},
                             [](const Consequence& one) { return one.aftermath.result->time; });
    std::ranges::stable_sort(ranking.stranding, std::greater{},
                             [](const Consequence& one) { return one.aftermath.stranded.size(); });
    return ranking;
  }

 private:
  /// The first and the last are often mirror images, which would agree too easily. One past the middle is another part
  /// of another node.
  static std::size_t second_sample(const Indexes& members) {
    return members[std::min(members.size() / 2 + 1, members.size() - 1)];
  }

  std::vector<Indexes> classes() {
    std::vector<Looks> looks = looks_of(failures_, baseline_.topology(), baseline_.footprint());
    Indexes in_probes;
    Indexes elsewhere;
    for (std::size_t index = 0; index < looks.size(); ++index) {
      // Hashes differ from node to node, so no node can speak for another.
      if (baseline_.topology().routing == Routing::ecmp && !baseline_.is_raced()) looks[index].in_probe.reset();
      if (!looks[index].in_probe) elsewhere.push_back(index);
      if (looks[index].in_probe == index) in_probes.push_back(index);
    }
    std::vector<Colour> effects(looks.size());
    trace(elsewhere, effects);
    probe(in_probes, looks, effects);
    lend_to_twins(in_probes, looks);

    std::vector<Colour> colours;
    colours.reserve(looks.size());
    for (const Looks& one : looks)
      colours.push_back(mix(mix(one.kind, one.surroundings), effects[one.in_probe.value_or(colours.size())]));
    const Classes numbered = classes_of(colours);
    std::vector<Indexes> members(numbered.sizes.size());
    for (std::size_t index = 0; index < looks.size(); ++index) {
      if (lenders_[index] == index) members[numbered.of[index]].push_back(index);
    }
    std::erase(members, Indexes{});
    return members;
  }

  /// Parts of a probe have one effect if they are of one kind, and their times agree.
  void probe(const Indexes& parts, std::span<const Looks> looks, std::span<Colour> effects) {
    simulate_unlike(parts, effects);
    std::map<Colour, Indexes> firsts_by_kind;
    for (const std::size_t part : parts) {
      Indexes& firsts = firsts_by_kind[looks[part].kind];
      const auto alike = std::ranges::find_if(firsts, [&](std::size_t first) {
        return agree(*aftermaths_[first], *aftermaths_[part], tolerance_in_probe);
      });
      effects[part] = alike != firsts.end() ? *alike : firsts.emplace_back(part);
    }
  }

  /// Of failures that leave one footprint, such as those of a node's NICs, just the first is simulated.
  void simulate_unlike(const Indexes& parts, std::span<Colour> footprints) {
    trace(parts, footprints);
    std::map<Colour, std::size_t> firsts;
    Indexes unlike;
    for (const std::size_t part : parts) {
      if (firsts.try_emplace(footprints[part], part).second) unlike.push_back(part);
    }
    simulate(unlike);
    for (const std::size_t part : parts) {
      const std::size_t first = firsts[footprints[part]];
      if (!aftermaths_[first]->result) continue;
      aftermaths_[part] = aftermaths_[first];
      lenders_[part] = first;
    }
    simulate(parts);
  }

  /// Parts that meet, and that slow the probe by just as much, are twins in every node: a NIC and its cable, say.
  void lend_to_twins(const Indexes& parts, std::span<const Looks> looks) {
    std::map<std::size_t, std::size_t> elder_twins;
    for (const std::size_t part : parts) {
      const auto is_twin = [&](std::size_t elder) {
        return elder < part && !elder_twins.contains(elder) && looks[elder].node == looks[part].node &&
               meet(failures_[elder], failures_[part]) && agree(*aftermaths_[elder], *aftermaths_[part], {}) &&
               is_faster(baseline_.result().time, aftermaths_[part]->result->time);
      };
      if (const auto elder = std::ranges::find_if(parts, is_twin); elder != parts.end()) elder_twins[part] = *elder;
    }
    std::map<std::pair<int, std::size_t>, std::size_t> by_node_and_part;
    for (std::size_t index = 0; index < looks.size(); ++index) {
      const Looks& own = looks[index];
      if (!own.in_probe || aftermaths_[index]) continue;
      by_node_and_part[{*own.node, *own.in_probe}] = index;
      if (const auto elder = elder_twins.find(*own.in_probe); elder != elder_twins.end())
        lenders_[index] = by_node_and_part.at({*own.node, elder->second});
    }
  }

  /// In the fabric, routes hang on addresses and not on symmetry, so each failure is routed. That says too little of a
  /// race or of adaptive routes, and there each keeps a colour of its own.
  void trace(const Indexes& indexes, std::span<Colour> effects) const {
    for (const std::size_t index : indexes) effects[index] = index;
    if (baseline_.is_raced() || baseline_.topology().routing == Routing::adaptive) return;
    const std::int64_t work = routing_work(baseline_.topology());
    announce(work * std::ssize(indexes));
    for_each(indexes, work,
             [&](std::size_t index) { effects[index] = baseline_.footprints_after(failures_[index]).value_or(index); });
  }

  void simulate(Indexes indexes) {
    std::ranges::sort(indexes);
    indexes.erase(std::unique(indexes.begin(), indexes.end()), indexes.end());
    std::erase_if(indexes, [&](std::size_t index) { return aftermaths_[index].has_value(); });
    if (transfers_for(indexes.size()) > most_transfers) {
      throw InputError{fmt::format("{} failures need a simulation each, of {} transfers in all; the limit is {}; {}",
                                   indexes.size(), transfers_for(indexes.size()), most_transfers, way_out)};
    }
    const std::int64_t work = 2 * baseline_.result().transfers;
    announce(work * std::ssize(indexes));
    for_each(indexes, 0, [&](std::size_t index) {
      announce(-work);  // Its two runs announce their own.
      aftermaths_[index] = baseline_.simulate(failures_[index]);
    });
  }

  void announce(std::int64_t work) const {
    if (Progress* progress = baseline_.options().progress) progress->announce(work);
  }

  void for_each(const Indexes& indexes, std::int64_t work, const std::function<void(std::size_t)>& task) const {
    const auto do_one = [&](std::size_t place) {
      // A thread that waits inside one task must not start another, with another copy of the topology.
      in_isolation([&] { task(indexes[place]); });
      if (Progress* progress = baseline_.options().progress) progress->advance(work);
    };
    in_parallel(indexes.size(), do_one);
  }

  const Baseline& baseline_;
  std::span<const Failure> failures_;
  std::vector<std::optional<Aftermath>> aftermaths_;  // Of those simulated so far.
  Indexes lenders_;                                   // For each failure: itself, or the one whose times it takes.
};

}  // namespace

std::vector<FaultRanking> rank_failures(const Topology& topology, const RunRequest& request,
                                        const FaultOptions& options) {
  const std::vector<Failure> failures = single_failures(topology, options.link_loss);
  require_manageable(failures, topology);
  std::vector<FaultRanking> rankings;
  RunRequest at_one_size = request;
  for (const Bytes size : request.sizes) {
    at_one_size.sizes = {size};
    const Baseline baseline{topology, at_one_size};
    at_one_size.options.is_quiet = true;
    Inquiry inquiry{baseline, failures};
    if (allows_sharing(topology, request.options) &&
        inquiry.transfers_for(failures.size()) >= options.least_transfers_shared)
      inquiry.share();
    rankings.push_back(inquiry.finish());
  }
  return rankings;
}

}  // namespace collsim
