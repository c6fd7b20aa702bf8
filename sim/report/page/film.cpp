#include "sim/report/page/film.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "sim/analysis/recording/contents.h"
#include "sim/report/steps.h"
#include "sim/topology/kinds.h"

namespace collsim {
namespace {

/// A leg counts as one, and as one more for every so many of its arcs.
constexpr std::int64_t most_legs_shown = 20'000;
constexpr std::int64_t room_for_the_critical_path = 4'000;
constexpr std::int64_t arcs_to_a_leg = 12;
constexpr std::int64_t first_senders_shown = 8;
constexpr std::size_t most_steps_shown = 2'000;
constexpr int most_columns_shown = 16;  // Or one for each rank.

double rounded(double number, double places) { return std::round(number * places) / places; }

/// About `wanted` of them: the first few, and an even sample of the rest.
std::vector<Rank> sample_of(const std::vector<Rank>& ranks, std::int64_t wanted) {
  const auto count = std::ssize(ranks);
  // An odd stride takes every position in a node in turn.
  const std::int64_t stride =
      wanted >= count ? 1 : (count - 1) / std::max<std::int64_t>(wanted - first_senders_shown, 1) + 1;
  std::vector<Rank> sample;
  for (std::int64_t place = 0; place < count; ++place) {
    if (place < first_senders_shown || place % (stride | 1) == 0) sample.push_back(ranks[place]);
  }
  return sample;
}

struct Excerpt {
  std::vector<bool> has_transfer;
  std::vector<Rank> senders;
  Duration end;
};

Excerpt excerpt_of(const Recording& recording, const std::vector<Rank>& ranks, Duration latest) {
  std::vector<std::int64_t> room(recording.transfers.size());
  std::int64_t wanted = 1;
  for (const Recording::Leg& leg : recording.legs) {
    room[leg.transfer] += 1 + leg.arcs.size() / arcs_to_a_leg;
    wanted += 1 + leg.arcs.size() / arcs_to_a_leg;
  }
  const auto count = std::ssize(ranks);
  // Buffers make sense only beside every rank's transfers.
  const std::int64_t senders = count <= most_ranks_with_contents ? count : count * most_legs_shown / wanted;
  Excerpt excerpt{std::vector<bool>(room.size()), sample_of(ranks, senders), latest};

  std::vector<std::size_t> by_end;
  for (std::size_t index = 0; index < room.size(); ++index) {
    const Recording::Transfer& transfer = recording.transfers[index];
    const bool is_followed = senders >= count || std::ranges::binary_search(excerpt.senders, transfer.from);
    if (transfer.end <= latest && (is_followed || transfer.is_critical)) by_end.push_back(index);
  }
  std::ranges::stable_sort(by_end, {}, [&](std::size_t index) {
    return std::pair{recording.transfers[index].end, !recording.transfers[index].is_critical};
  });
  std::int64_t left = most_legs_shown + room_for_the_critical_path;
  for (const std::size_t index : by_end) {
    left -= room[index];
    if (left < 0) {
      excerpt.end = recording.transfers[index].end;
      break;
    }
    excerpt.has_transfer[index] = true;
  }
  return excerpt;
}

Json write_records(const std::vector<Contents::Write>& writes, Duration end) {
  Json records = Json::array();
  for (const auto& [time, row, column, value] : writes) {
    if (time <= end) records.push_back({clock_of(time), row, column, value.slot, value.rows});
  }
  return records;
}

Json contents_record(const Recording& recording, Duration end) {
  const std::optional<Contents> contents =
      contents_of(recording, std::max(most_columns_shown, recording.schedule.parts.front().program->members));
  if (!contents) return {};
  Json columns = Json::array();
  for (const auto& [channel, chunk, is_scratch, slot] : contents->columns)
    columns.push_back({{"channel", channel}, {"chunk", chunk}, {"scratch", is_scratch}, {"slot", slot}});
  return {{"ranks", contents->ranks},
          {"columns", columns},
          {"slots", contents->slots_in_all},
          {"writes", write_records(contents->writes, end)},
          {"goal", write_records(contents->goal, end)}};
}

void add_transfers(const Recording& recording, const Excerpt& excerpt, const ArcGraph& graph, const Atlas& atlas,
                   Json& film) {
  std::map<std::vector<int>, std::size_t> route_numbers;
  Json routes = Json::array();
  std::map<std::int32_t, Json> legs;  // By transfer.
  for (const Recording::Leg& leg : recording.legs) {
    if (!excerpt.has_transfer[leg.transfer]) continue;
    std::vector<int> ways;
    for (const ArcId id : leg.arcs.of(recording.arcs)) {
      const std::optional<int> way = atlas.way_of(graph.arcs()[id].from, graph.arcs()[id].to);
      if (way && std::ranges::count(ways, *way) == 0) ways.push_back(*way);
    }
    const auto [route, is_new] = route_numbers.try_emplace(ways, routes.size());
    if (is_new) routes.push_back(ways);
    legs[leg.transfer].push_back(
        {clock_of(leg.start), clock_of(leg.starts_draining), clock_of(leg.end), route->second});
  }
  Json transfers = Json::array();
  for (auto& [index, its_legs] : legs) {
    const Recording::Transfer& one = recording.transfers[index];
    const int traits =
        (one.adds ? 1 : 0) + (one.in_switches ? 2 : 0) + (one.is_background ? 4 : 0) + (one.is_critical ? 8 : 0);
    transfers.push_back({one.from, one.to, json_of(Bytes{std::ceil(one.size.value())}), traits, std::move(its_legs)});
  }
  film["routes"] = std::move(routes);
  film["transfers"] = std::move(transfers);
}

Json head_of(const Recording& recording, Duration end) {
  return {{"algorithm", recording.algorithm},
          {"bytes", json_of(recording.size)},
          {"calls", recording.schedule.call.overlapping},
          {"end", clock_of(end)},
          {"whole", recording.is_whole && end == recording.end}};
}

}  // namespace

double clock_of(Duration time) { return rounded(in_microseconds(time), 1e6); }

Json atlas_record(const Atlas& atlas) {
  Json items = Json::array();
  for (const Atlas::Item& item : atlas.items()) {
    items.push_back({item.name, item.last_name, item.kind, item.tier, item.devices, item.ranks,
                     item.parent ? Json(*item.parent) : Json{}, item.first_device, item.is_cut});
  }
  Json bundles = Json::array();
  for (const Atlas::Bundle& bundle : atlas.bundles()) {
    bundles.push_back({bundle.a, bundle.b, name_of(link_kinds, bundle.kind), bundle.cables, bundle.cut,
                       rounded(in_gigabytes_per_second(bundle.capacity), 1e6), rounded(bundle.health, 1e6)});
  }
  return {{"items", std::move(items)}, {"bundles", std::move(bundles)}};
}

Json use_record(std::span<const Duration> busy, Duration whole, const ArcGraph& graph, const Atlas& atlas) {
  std::vector<double> uses(2 * atlas.bundles().size());
  for (std::size_t id = 0; id < busy.size(); ++id) {
    const Arc& arc = graph.arcs()[id];
    const std::optional<int> way = busy[id] > Duration{} ? atlas.way_of(arc.from, arc.to) : std::nullopt;
    // Rounded up, so that 0 means idle.
    if (way) uses[*way] = std::max(uses[*way], std::ceil(busy[id] / whole * 1e4));
  }
  for (double& use : uses) use = std::min(use / 1e4, 1.0);
  return uses;
}

Json load_record(const Recording& recording, const ArcGraph& graph, const Atlas& atlas) {
  std::vector<Duration> busy;
  for (std::size_t id = 0; id < graph.arcs().size(); ++id)
    busy.push_back(recording.carried[id] / graph.arcs()[id].capacity);
  Json record = head_of(recording, recording.end);
  record["use"] = use_record(busy, recording.end, graph, atlas);
  return record;
}

Json film_record(const Recording& recording, const ArcGraph& graph, const Atlas& atlas) {
  const std::vector<ToldStep> steps = steps_of(recording);
  const std::vector<Rank> ranks = recording.schedule.ranks();
  const Excerpt excerpt =
      excerpt_of(recording, ranks, steps.size() > most_steps_shown ? steps[most_steps_shown - 1].end : recording.end);
  Json film = head_of(recording, excerpt.end);
  film.update({{"ranks", ranks.size()},
               {"senders", excerpt.senders.size() < ranks.size() ? Json(excerpt.senders) : Json{}},
               {"steps", Json::array()}});
  for (const auto& [end, caption] : steps) {
    if (end <= excerpt.end) film["steps"].push_back({{"end", clock_of(end)}, {"caption", caption}});
  }
  add_transfers(recording, excerpt, graph, atlas, film);
  film["contents"] = contents_record(recording, excerpt.end);
  return film;
}

}  // namespace collsim
