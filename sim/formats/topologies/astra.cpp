#include "sim/formats/topologies/astra.h"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"
#include "sim/topology/cable.h"
#include "sim/topology/size_limits.h"

namespace collsim::importing {
namespace {

enum class Shape : std::uint8_t { ring, fully_connected, one_switch };

constexpr auto shapes = std::to_array<Named<Shape>>(
    {{"Ring", Shape::ring}, {"FullyConnected", Shape::fully_connected}, {"Switch", Shape::one_switch}});
constexpr auto keys = std::to_array<std::string_view>({"topology", "npus_count", "bandwidth", "latency"});

/// ASTRA-sim's "GB/s" is binary.
constexpr Bandwidth bandwidth_unit = 1_GiB / 1000_ms;

struct Dimension {
  Shape shape = Shape::ring;
  int size = 1;
  Cable cable;

  /// Of one line of ranks.
  std::int64_t links() const {
    if (shape == Shape::fully_connected) return std::int64_t{size} * (size - 1) / 2;
    return shape == Shape::ring && size <= 2 ? size - 1 : size;
  }
};

/// Early files have a bare value for their one dimension.
std::span<const yaml::Value> read_list(const yaml::Value& file, std::string_view key, const Location& end) {
  const yaml::Value* list = file.find(key);
  if (list == nullptr || list->shape == yaml::Shape::null) {
    throw InputError{end, fmt::format("an ASTRA-sim network needs '{}'; is the file cut short?", key)};
  }
  return list->is_scalar() ? std::span{list, 1} : list->items();
}

std::vector<Dimension> read_dimensions(const yaml::Value& file, const Location& end) {
  std::array<std::span<const yaml::Value>, keys.size()> lists;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    lists.at(i) = read_list(file, keys.at(i), end);
    if (lists.at(i).size() == lists[0].size() && !lists[0].empty()) continue;
    throw InputError{
        file.find(keys.at(i))->where(),
        fmt::format("'{}' has {} entries; each list needs one for each dimension", keys.at(i), lists.at(i).size())};
  }
  const auto& [kinds, sizes, rates, latencies] = lists;
  std::vector<Dimension> dimensions;
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    dimensions.push_back({yaml::read_choice(kinds[i], shapes, "ASTRA-sim topology"),
                          yaml::read_integer(sizes[i], 1, most_ranks, "npus_count"),
                          {bandwidth_unit * parse_positive(rates[i].text(), "the bandwidth", rates[i].where()),
                           parse_time(latencies[i].text() + "ns", latencies[i].where())}});
  }
  return dimensions;
}

/// Joins the ranks `first`, `first + stride` and so on.
void join_line(const Dimension& dimension, Rank first, int stride, std::string switch_name, Topology& topology) {
  const auto rank = [&](int place) { return first + place % dimension.size * stride; };
  if (dimension.shape == Shape::one_switch)
    topology.devices.push_back({std::move(switch_name), DeviceKind::network_switch});
  const auto last_device = static_cast<DeviceId>(topology.devices.size()) - 1;
  for (int place = 0; place < dimension.size; ++place) {
    if (dimension.shape == Shape::one_switch) {
      topology.links.push_back(dimension.cable.between(rank(place), last_device));
    } else if (dimension.shape == Shape::fully_connected) {
      for (int peer = place + 1; peer < dimension.size; ++peer)
        topology.links.push_back(dimension.cable.between(rank(place), rank(peer)));
    } else if (place < dimension.links()) {
      topology.links.push_back(dimension.cable.between(rank(place), rank(place + 1)));
    }
  }
}

}  // namespace

bool is_astra_network(std::span<const Line> lines) {
  return std::ranges::any_of(lines, [](const Line& line) {
    const std::vector<std::string_view> words = words_of(line.text.substr(0, 32), " :[],\"");
    const bool names_shape = words.size() > 1 && std::ranges::count(shapes, words[1], &Named<Shape>::name) > 0;
    return !words.empty() && (same_name(words[0], "npus_count") || (words[0] == "topology" && names_shape));
  });
}

Topology read_astra_network(std::string_view text, Import& import) {
  yaml::Reader reader;
  const yaml::Value file = reader.parse(text, import.source());
  const std::vector<Dimension> dimensions = read_dimensions(file, import.at(lines_of(text).back().number));
  for (const yaml::Value& entry : file.entries()) {
    const auto is_it = [&](std::string_view key) { return same_name(key, *entry.key.text); };
    if (std::ranges::none_of(keys, is_it)) import.remark("keys that are ignored", *entry.key.text);
  }

  std::int64_t ranks = 1;
  for (const Dimension& dimension : dimensions) {
    ranks *= dimension.size;
    if (ranks > most_ranks)
      throw InputError{file.find("npus_count")->where(),
                       fmt::format("this makes more ranks than the limit of {}", most_ranks)};
  }
  Topology topology = import.blank();
  topology.rank_count = static_cast<int>(ranks);
  for (Rank rank = 0; rank < ranks; ++rank) topology.devices.push_back({std::to_string(rank)});

  int stride = 1;
  for (std::size_t number = 0; number < dimensions.size(); ++number) {
    const Dimension& dimension = dimensions[number];
    const int lines = topology.rank_count / dimension.size;
    make_room(topology, {dimension.shape == Shape::one_switch ? lines : 0, lines * dimension.links()},
              file.find("npus_count")->where());
    for (int line = 0; line < lines; ++line) {
      const Rank first = line % stride + line / stride * stride * dimension.size;
      join_line(dimension, first, stride, fmt::format("dim{}/switch{}", number, line), topology);
    }
    stride *= dimension.size;
  }
  return topology;
}

}  // namespace collsim::importing
