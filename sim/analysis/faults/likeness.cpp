#include "sim/analysis/faults/likeness.h"

#include <algorithm>
#include <map>
#include <utility>

namespace collsim {
namespace {

/// From a GPU, that reaches the spines.
constexpr int hops_seen = 4;

/// Equal items get equal colours. It goes by `==`, so it misses no field.
template <typename Item>
class Palette {
 public:
  Colour colour(const Item& item) {
    const auto number = std::ranges::find(known_, item) - known_.begin();
    if (number == std::ssize(known_)) known_.push_back(item);
    return mix(0, number);
  }

 private:
  std::vector<Item> known_;
};

/// How each device and link is built, wherever it is.
struct Builds {
  explicit Builds(const Topology& topology) {
    Palette<Device> of_devices;
    for (Device device : topology.devices) {
      device.name.clear();
      device.node.reset();
      devices.push_back(of_devices.colour(device));
    }
    Palette<Link> of_links;
    for (Link link : topology.links) {
      link.a = link.b = 0;
      links.push_back(of_links.colour(link));
    }
  }

  std::vector<Colour> devices;
  std::vector<Colour> links;
};

/// For each device, how all within a few hops is built.
std::vector<Colour> neighbourhoods_of(const Topology& topology, const Builds& builds) {
  std::vector<Colour> colours = builds.devices;
  for (int hop = 0; hop < hops_seen; ++hop) {
    const std::vector<Colour> before = colours;
    for (LinkId id = 0; id < std::ssize(topology.links); ++id) {
      const Link& link = topology.links[id];
      colours[link.a] += mix(before[link.b], builds.links[id]);
      colours[link.b] += mix(before[link.a], builds.links[id]);
    }
  }
  return colours;
}

/// A link out to a switch counts as its node's, and one between two nodes as neither's.
std::optional<int> node_of(const Failure& failure, const Topology& topology) {
  const std::optional<int> node = topology.devices[failure.device].node;
  const std::optional<int> other = topology.devices[failure.other_end.value_or(failure.device)].node;
  if (node && other && node != other) return std::nullopt;
  return node ? node : other;
}

std::vector<Looks> own_looks(std::span<const Failure> failures, const Topology& topology, const Footprint& footprint) {
  const Builds builds{topology};
  const std::vector<Colour> neighbourhoods = neighbourhoods_of(topology, builds);
  std::vector<Looks> all;
  for (const Failure& failure : failures) {
    Looks& looks = all.emplace_back(Looks{.kind = failure.other_end ? 1U : 0U});
    for (const DeviceId end : {failure.device, failure.other_end.value_or(failure.device)}) {
      looks.kind += mix(builds.devices[end], 0);
      looks.surroundings += mix(neighbourhoods[end], end < topology.rank_count ? footprint.roles[end] : 0);
    }
    for (const LinkId link : failure.links) {
      looks.kind += mix(builds.links[link], 1);
      looks.surroundings += footprint.loads[link];
    }
  }
  return all;
}

}  // namespace

std::vector<Looks> looks_of(std::span<const Failure> failures, const Topology& topology, const Footprint& footprint) {
  using Parts = std::vector<std::size_t>;
  std::vector<Looks> looks = own_looks(failures, topology, footprint);
  std::map<int, Parts> nodes;
  for (std::size_t index = 0; index < failures.size(); ++index) {
    looks[index].node = node_of(failures[index], topology);
    if (const std::optional<int> node = looks[index].node) nodes[*node].push_back(index);
  }

  std::map<Colour, std::vector<Parts>> by_build;
  for (auto& [node, parts] : nodes) {
    Colour build = 0;
    Colour surroundings = 0;
    for (const std::size_t part : parts) {
      build = mix(build, looks[part].kind);
      surroundings += mix(looks[part].surroundings, 0);
    }
    for (const std::size_t part : parts) looks[part].surroundings = mix(looks[part].surroundings, surroundings);
    by_build[build].push_back(std::move(parts));
  }
  for (const auto& [build, alike] : by_build) {
    // The ends of the order are where rings close and trees have their roots, so they are the least typical.
    const Parts& probe = alike[alike.size() / 2];
    for (const Parts& parts : alike) {
      for (std::size_t place = 0; place < parts.size(); ++place) looks[parts[place]].in_probe = probe[place];
    }
  }
  return looks;
}

}  // namespace collsim
