#include "sim/engine/shortcuts/fold.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "sim/engine/shortcuts/refinement.h"
#include "sim/schedule/census.h"

namespace collsim {

using namespace symbols;

namespace {

/// Between two classes of members, as one class of transfers joins them.
struct Edge {
  int from = 0;
  int to = 0;
  std::int64_t slots = 0;
  Waypoint first_leg = at_end;
};

/// Sorts the edges by one of their ends, and gives where each member's begin.
std::vector<int> group_by(std::vector<Edge>& edges, int Edge::*end, int members) {
  std::ranges::stable_sort(edges, {}, end);
  std::vector<int> starts(members + 1);
  for (const Edge& edge : edges) ++starts[edge.*end + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

template <typename Field>
std::vector<Field> column(const std::vector<Edge>& edges, Field Edge::*field) {
  std::vector<Field> values;
  values.reserve(edges.size());
  for (const Edge& edge : edges) values.push_back(edge.*field);
  return values;
}

bool has_lanes_for_all(const Part& part) {
  return std::ranges::all_of(part.program->lanes,
                             [&](const Program::Lane& lane) { return lane.members.size() == part.program->members; });
}

Classes each_by_itself(std::size_t count) {
  Classes classes{std::vector<std::int32_t>(count), std::vector<std::int32_t>(count, 1)};
  std::iota(classes.of.begin(), classes.of.end(), 0);
  return classes;
}

/// A transfer's second leg is a relay's, unless it is a reduction or a stage of a library.
bool has_relays(const Schedule& schedule, const TransferGraph& graph) {
  return std::ranges::any_of(graph.transfers(), [&](const TransferGraph::Transfer& transfer) {
    const TransferGraph::Itinerary& legs = graph.itinerary_of(transfer);
    return legs.size() > 1 && !legs[1].is_reduction && !schedule.parts[transfer.journey.part].carrier;
  });
}

}  // namespace

class FoldBuilder {
 public:
  FoldBuilder(const Schedule& schedule, const TransferGraph& graph, const Symmetry& symmetry)
      : schedule_{schedule}, graph_{graph}, symmetry_{symmetry} {}

  Fold build(FoldedLegs legs) {
    fold_.transfers_per_chunk_ = graph_.transfers_per_chunk();
    fold_.legs_ = std::move(legs);
    number_members();
    std::int32_t classes_seen = 0;
    for (std::size_t index = 0; index < graph_.transfers().size(); ++index) {
      if (symmetry_.transfers.of[index] == classes_seen)
        add_edges(graph_.transfers()[index], fold_.legs_.first_legs[classes_seen++]);
    }
    for (auto& [number, kind] : kinds_) add_part(schedule_.parts[number], kind);
    return std::move(fold_);
  }

 private:
  /// All the parts of one kind fold into one.
  struct Kind {
    int members = 0;
    std::vector<std::vector<Edge>> edges;  ///< By send.
  };

  void number_members() {
    for (std::int32_t part = 0; part < std::ssize(schedule_.parts); ++part) {
      const Program& program = *schedule_.parts[part].program;
      Kind& kind = kinds_[graph_.kind_of(part)];
      kind.edges.resize(program.sends.size());
      for (int member = 0; member < program.members; ++member) {
        const bool is_first = symmetry_.members.of[graph_.member_number(part, member)] == std::ssize(folded_members_);
        if (is_first) folded_members_.push_back(kind.members++);
      }
    }
  }

  int folded(std::int32_t member) const { return folded_members_[symmetry_.members.of[member]]; }

  void add_edges(const TransferGraph::Transfer& transfer, Waypoint first_leg) {
    const Journey& journey = transfer.journey;
    const bool is_sum = schedule_.parts[journey.part].program->sends[journey.send].is_switch_sum();
    const int root = folded(graph_.root_of(transfer));
    std::set<int> ends;
    for (const std::int32_t end : graph_.ends_of(transfer)) ends.insert(folded(end));
    for (const int end : ends) {
      kinds_[graph_.kind_of(journey.part)].edges[journey.send].push_back(
          {is_sum ? end : root, is_sum ? root : end, transfer.slots, first_leg});
    }
  }

  void add_part(const Part& original, Kind& kind) {
    Program program = *original.program;
    program.members = kind.members;
    for (Program::Lane& lane : program.lanes) lane.members = {0, kind.members};
    std::vector<Fold::Tariff>& tariffs = fold_.tariffs_.emplace_back();
    for (std::size_t send = 0; send < program.sends.size(); ++send)
      tariffs.push_back(rewire(program.sends[send], kind.edges[send], kind.members));

    Part part = original;
    part.program = std::make_shared<const Program>(std::move(program));
    part.channel = {};
    fold_.schedule_.parts.push_back(std::move(part));
  }

  static Fold::Tariff rewire(Program::Send& send, std::vector<Edge>& edges, int members) {
    Fold::Tariff tariff;
    for (const bool sending : {true, false}) {
      const std::vector<int> starts = group_by(edges, sending ? &Edge::from : &Edge::to, members);
      const Table start{starts};
      const Expr edge = start[self] + branch;
      Peers& peers = sending ? send.to : send.from;
      peers.count = start[self + 1] - start[self];
      peers.member = Table{column(edges, sending ? &Edge::to : &Edge::from)}[edge];
      if (sending) send.size = Table{column(edges, &Edge::slots)}[edge];
      if (sending != send.is_switch_sum()) tariff = {starts, column(edges, &Edge::first_leg)};
    }
    send.receivers = {0, members};
    send.payload.reset();
    return tariff;
  }

  const Schedule& schedule_;
  const TransferGraph& graph_;
  const Symmetry& symmetry_;
  std::map<std::int32_t, Kind> kinds_;
  std::vector<int> folded_members_;  // For each class, its number in its folded part.
  Fold fold_;
};

bool can_be_folded(const Schedule& schedule, const Pricer& pricer) {
  return !pricer.adapts() && std::ranges::all_of(schedule.parts, has_lanes_for_all) && schedule.is_steady();
}

std::optional<Fold> Fold::by_symmetry(const Schedule& schedule, const TransferGraph& graph) {
  // A ring or a tree needs a pass for each member between two landmarks, and its many rounds or chunks repay them.
  constexpr int many_passes = 100;
  constexpr int few_passes = 5;
  const Census census = census_of(schedule);
  const bool runs_long =
      schedule.parts.front().program->lanes.size() > 1 || census.transfers > many_passes * census.distinct;
  const std::optional<Symmetry> symmetry = find_symmetry(graph, runs_long ? many_passes : few_passes);
  if (!symmetry) return std::nullopt;
  return FoldBuilder{schedule, graph, *symmetry}.build(harshest_legs(graph, symmetry->transfers));
}

Fold Fold::priced_once(const Schedule& schedule, const TransferGraph& graph) {
  const Symmetry none{each_by_itself(graph.member_colours().size()), each_by_itself(graph.transfers().size())};
  return FoldBuilder{schedule, graph, none}.build(harshest_legs(graph, none.transfers));
}

std::optional<Merger> Merger::of(const Schedule& schedule, const TransferGraph& graph, Likeness likeness) {
  if (has_relays(schedule, graph)) return std::nullopt;
  const std::optional<Symmetry> roles = find_roles(graph, likeness);
  if (!roles) return std::nullopt;
  Merger merger{FoldBuilder{schedule, graph, *roles}.build(harshest_legs(graph, roles->transfers))};
  if (likeness == Likeness::costs && std::ranges::all_of(schedule.parts, &Part::window))
    merger.mildest = FoldBuilder{schedule, graph, *roles}.build(mildest_legs(graph, roles->transfers));
  return merger;
}

const Leg* FoldPricer::leg(const Journey& journey, Waypoint from) {
  if (from == at_start) {
    const Fold::Tariff& tariff = fold_.tariffs_[journey.part][journey.send];
    from = tariff.first_legs[tariff.first_branch[journey.sender] + journey.branch];
  }
  return from == at_end ? nullptr : &fold_.legs_.legs[from];
}

}  // namespace collsim
