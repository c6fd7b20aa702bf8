// Tori, grids, rings and hypercubes. Nodes lie on a lattice, and port k of each has a link to port k of its neighbours.
#include <string>
#include <vector>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/core.h>

#include "sim/core/quantity_text.h"
#include "sim/topology/cable.h"
#include "sim/topology/fabric/shapes.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {
namespace {

constexpr int most_hypercube_dimensions = 20;
static_assert(1 << most_hypercube_dimensions == most_ranks);

struct Lattice {
  std::vector<int> sizes;  ///< The first dimension varies fastest.
  bool wraps = false;

  /// In a line of two the ends are neighbours already.
  bool closes(int size) const { return wraps && size > 2; }

  int nodes() const {
    int product = 1;
    for (const int size : sizes) product *= size;
    return product;
  }
};

yaml::Fields lattice_fields(const yaml::Value& description) {
  return {description, {"shape", "dimensions", "bandwidth", "latency", "kind"}};
}

/// `4x4x2`, or `[4, 4, 2]`. Dimensions of size 1 have no links, and are left out.
std::vector<int> read_sizes(const yaml::Value& description) {
  const yaml::Value& dimensions = lattice_fields(description).required("dimensions");
  std::vector<std::string> words;
  if (dimensions.shape == yaml::Shape::list) {
    for (const yaml::Value& item : dimensions.items()) words.push_back(item.text());
  } else {
    boost::split(words, boost::replace_all_copy(dimensions.text(), "×", "x"), boost::is_any_of("xX*,"));
  }
  if (words.empty()) throw InputError{dimensions.where(), "'dimensions' needs sizes, like 4x4x2"};

  std::vector<int> sizes;
  std::int64_t nodes = 1;
  for (const std::string& word : words) {
    const std::int64_t size = parse_integer(word, 1, most_ranks, "a size in dimensions like 4x4x2", dimensions.where());
    if (size > 1) sizes.push_back(static_cast<int>(size));
    nodes *= size;
    if (nodes > most_ranks) {
      throw InputError{dimensions.where(), fmt::format("this makes more ranks than the limit of {}", most_ranks)};
    }
  }
  return sizes;
}

Lattice read_hypercube(const yaml::Value& description) {
  const yaml::Value& dimensions = lattice_fields(description).required("dimensions");
  return {std::vector<int>(yaml::read_count(dimensions, most_hypercube_dimensions), 2)};
}

void link_neighbours(const Lattice& lattice, const Cable& cable, std::span<const DeviceId> ports, Topology& topology) {
  int stride = static_cast<int>(ports.size()) / lattice.nodes();
  for (const int size : lattice.sizes) {
    for (int port = 0; port < std::ssize(ports); ++port) {
      const bool is_last = port / stride % size == size - 1;
      if (is_last && !lattice.closes(size)) continue;
      const int next = is_last ? port - (size - 1) * stride : port + stride;
      topology.links.push_back(cable.between(ports[port], ports[next]));
    }
    stride *= size;
  }
}

FabricPlan plan_lattice(const Lattice& lattice, const yaml::Fields& fields, const Hosts& hosts) {
  PartCount parts;
  for (const int size : lattice.sizes) parts.links += hosts.ports() - (lattice.closes(size) ? 0 : hosts.ports() / size);
  return {parts, [lattice, cable = read_cable(fields)](Topology& topology, std::span<const DeviceId> ports) {
            link_neighbours(lattice, cable, ports, topology);
          }};
}

}  // namespace

FabricPlan plan_torus(const yaml::Value& description, const Hosts& hosts) {
  return plan_lattice({read_sizes(description), true}, lattice_fields(description), hosts);
}

FabricPlan plan_grid(const yaml::Value& description, const Hosts& hosts) {
  return plan_lattice({read_sizes(description), false}, lattice_fields(description), hosts);
}

FabricPlan plan_ring(const yaml::Value& description, const Hosts& hosts) {
  return plan_lattice({{hosts.nodes}, true}, {description, {"shape", "bandwidth", "latency", "kind"}}, hosts);
}

FabricPlan plan_hypercube(const yaml::Value& description, const Hosts& hosts) {
  return plan_lattice(read_hypercube(description), lattice_fields(description), hosts);
}

std::int64_t lattice_ports(const yaml::Value& description, int ports_per_node) {
  return std::int64_t{ports_per_node} * Lattice{read_sizes(description)}.nodes();
}

std::int64_t hypercube_ports(const yaml::Value& description, int ports_per_node) {
  return std::int64_t{ports_per_node} * read_hypercube(description).nodes();
}

}  // namespace collsim
