#include "sim/analysis/faults/sharing.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "sim/analysis/faults/likeness.h"
#include "sim/analysis/field.h"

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

class LenderSearch {
 public:
  explicit LenderSearch(Inquiry& inquiry)
      : inquiry_{inquiry}, baseline_{inquiry.baseline()}, failures_{inquiry.failures()}, lenders_(failures_.size()) {
    std::iota(lenders_.begin(), lenders_.end(), 0);
  }

  /// Simulates two of each class, and lends their times to the rest if they agree.
  FailureIndexes run() {
    const std::vector<FailureIndexes> all = classes();
    FailureIndexes samples;
    for (const FailureIndexes& members : all) samples.insert(samples.end(), {members.front(), second_sample(members)});
    inquiry_.simulate(samples);
    for (const FailureIndexes& members : all) {
      const Aftermath& first = inquiry_.aftermath(members.front());
      const auto agrees = [&](std::size_t member) {
        return !inquiry_.knows(member) || agree(first, inquiry_.aftermath(member), tolerance_of_samples);
      };
      if (!std::ranges::all_of(members, agrees)) continue;
      for (const std::size_t member : members) {
        if (!inquiry_.knows(member)) lenders_[member] = members.front();
      }
    }
    for (std::size_t& lender : lenders_) lender = lenders_[lender];
    return lenders_;
  }

 private:
  /// The first and the last are often mirror images, which would agree too easily. One past the middle is another part
  /// of another node.
  static std::size_t second_sample(const FailureIndexes& members) {
    return members[std::min(members.size() / 2 + 1, members.size() - 1)];
  }

  std::vector<FailureIndexes> classes() {
    std::vector<Looks> looks = looks_of(failures_, baseline_.topology(), baseline_.footprint());
    FailureIndexes in_probes;
    FailureIndexes elsewhere;
    for (std::size_t index = 0; index < looks.size(); ++index) {
      // Hashes differ from node to node, so no node can speak for another.
      if (baseline_.topology().routing == Routing::ecmp && !baseline_.is_raced()) looks[index].in_probe.reset();
      if (!looks[index].in_probe) elsewhere.push_back(index);
      if (looks[index].in_probe == index) in_probes.push_back(index);
    }
    std::vector<Colour> effects(looks.size());
    inquiry_.trace(elsewhere, effects);
    probe(in_probes, looks, effects);
    lend_to_twins(in_probes, looks);

    std::vector<Colour> colours;
    colours.reserve(looks.size());
    for (const Looks& one : looks)
      colours.push_back(mix(mix(one.kind, one.surroundings), effects[one.in_probe.value_or(colours.size())]));
    const Classes numbered = classes_of(colours);
    std::vector<FailureIndexes> members(numbered.sizes.size());
    for (std::size_t index = 0; index < looks.size(); ++index) {
      if (lenders_[index] == index) members[numbered.of[index]].push_back(index);
    }
    std::erase(members, FailureIndexes{});
    return members;
  }

  /// Parts of a probe have one effect if they are of one kind, and their times agree.
  void probe(const FailureIndexes& parts, std::span<const Looks> looks, std::span<Colour> effects) {
    simulate_unlike(parts, effects);
    std::map<Colour, FailureIndexes> firsts_by_kind;
    for (const std::size_t part : parts) {
      FailureIndexes& firsts = firsts_by_kind[looks[part].kind];
      const auto alike = std::ranges::find_if(firsts, [&](std::size_t first) {
        return agree(inquiry_.aftermath(first), inquiry_.aftermath(part), tolerance_in_probe);
      });
      effects[part] = alike != firsts.end() ? *alike : firsts.emplace_back(part);
    }
  }

  /// Of failures that leave one footprint, such as those of a node's NICs, just the first is simulated.
  void simulate_unlike(const FailureIndexes& parts, std::span<Colour> footprints) {
    inquiry_.trace(parts, footprints);
    std::map<Colour, std::size_t> firsts;
    FailureIndexes unlike;
    for (const std::size_t part : parts) {
      if (firsts.try_emplace(footprints[part], part).second) unlike.push_back(part);
    }
    inquiry_.simulate(unlike);
    for (const std::size_t part : parts) {
      const std::size_t first = firsts[footprints[part]];
      if (!inquiry_.aftermath(first).result) continue;
      inquiry_.assume_same(part, first);
      lenders_[part] = first;
    }
    inquiry_.simulate(parts);
  }

  /// Parts that meet, and that slow the probe by just as much, are twins in every node: a NIC and its cable, say.
  void lend_to_twins(const FailureIndexes& parts, std::span<const Looks> looks) {
    std::map<std::size_t, std::size_t> elder_twins;
    for (const std::size_t part : parts) {
      const auto is_twin = [&](std::size_t elder) {
        return elder < part && !elder_twins.contains(elder) && looks[elder].node == looks[part].node &&
               meet(failures_[elder], failures_[part]) &&
               agree(inquiry_.aftermath(elder), inquiry_.aftermath(part), {}) &&
               is_faster(baseline_.result().time, inquiry_.aftermath(part).result->time);
      };
      if (const auto elder = std::ranges::find_if(parts, is_twin); elder != parts.end()) elder_twins[part] = *elder;
    }
    std::map<std::pair<int, std::size_t>, std::size_t> by_node_and_part;
    for (std::size_t index = 0; index < looks.size(); ++index) {
      const Looks& own = looks[index];
      if (!own.in_probe || inquiry_.knows(index)) continue;
      by_node_and_part[{*own.node, *own.in_probe}] = index;
      if (const auto elder = elder_twins.find(*own.in_probe); elder != elder_twins.end())
        lenders_[index] = by_node_and_part.at({*own.node, elder->second});
    }
  }

  Inquiry& inquiry_;
  const Baseline& baseline_;
  std::span<const Failure> failures_;
  FailureIndexes lenders_;
};

}  // namespace

bool allows_sharing(const Topology& topology, const SimulationOptions& options) {
  return !options.exact && options.surroundings.are_quiet() && options.surroundings.trials == 1 &&
         topology.stragglers.empty() && topology.timed_faults.empty();
}

FailureIndexes find_lenders(Inquiry& inquiry) { return LenderSearch{inquiry}.run(); }

}  // namespace collsim
