// The shapes of fabric that are Clos networks: reads their keys, and sizes their tiers.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"
#include "sim/topology/fabric/clos_plan.h"
#include "sim/topology/fabric/shapes.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {
namespace {

/// With fewer ports, a tier could not join two pods.
constexpr int least_radix = 4;

/// The cables above each tier, from the leaves up; at least one. A key left out keeps the value of the tier below.
std::vector<Cable> read_uplinks(const yaml::Fields& fields, Cable cable) {
  std::vector<Cable> cables;
  for (const yaml::Value& item : fields.items("uplinks")) {
    cable = changed_cable(cable, &item);
    cables.push_back(cable);
  }
  if (cables.empty()) cables.push_back(cable);
  return cables;
}

double read_oversubscription(const yaml::Value& value, int most) {
  const std::string_view text = value.text();
  const double ratio = parse_oversubscription(text, value.where());
  if (ratio < 1 || ratio > most) {
    throw InputError{value.where(), fmt::format("oversubscription is {}; with {} ports down from a leaf it must be "
                                                "from 1:1 to {}:1",
                                                text, most, most)};
  }
  return ratio;
}

int largest_divisor(int number, int most) {
  int divisor = std::min(number, most);
  while (number % divisor != 0) --divisor;
  return divisor;
}

/// The top tier has as few switches as can take every uplink, with as many cables to each. If it can, it has a multiple
/// of `nics`, the number that a GPU has, so that addresses can spread its incoming traffic over them.
ClosTier top_tier(int pods, int uplinks, int radix, int nics, const Cable& cable) {
  const int cables = largest_divisor(uplinks % nics == 0 ? uplinks / nics : uplinks, radix / pods);
  return {pods, uplinks / cables, cables, cable};
}

/// How many things to join under one switch, up to `most`, when `per_node` of them share the ports of the same nodes:
/// a multiple of that, or else a divisor. A pod that held some nodes and part of another would give some uplinks more
/// destinations than others, and those would hold back an all-to-all.
int whole_fit(int per_node, int most) {
  if (per_node <= most) return most - most % per_node;
  const int divisor = largest_divisor(per_node, most);
  return divisor > 1 ? divisor : most;
}

/// On rails a leaf takes whole racks. Before that, its uplinks must split evenly among the NICs of a GPU.
int default_ports_per_leaf(const Hosts& hosts, bool rails, int most) {
  if (!rails) return whole_fit(hosts.ports_per_node, most);
  const int both = std::lcm(hosts.nodes_per_rack, hosts.ports_per_rank);
  return whole_fit(both <= most || hosts.ports_per_rank == 1 ? both : hosts.ports_per_rank, most);
}

/// Above the leaves nothing is oversubscribed: a switch has as many links up as down.
void add_tiers(Clos& clos, int radix, int uplinks, const std::vector<Cable>& cables) {
  int pods_per_node = clos.hosts.ports_per_node;
  if (!clos.rails) pods_per_node /= std::gcd(pods_per_node, clos.ports_per_leaf);
  for (int pods = clos.leaves(); pods > 1;) {
    const Cable& cable = cables[std::min(clos.tiers.size(), cables.size() - 1)];
    const ClosTier tier = pods <= radix ? top_tier(pods, uplinks, radix, clos.hosts.ports_per_rank, cable)
                                        : ClosTier{whole_fit(pods_per_node, radix / 2), uplinks, 1, cable};
    clos.tiers.push_back(tier);
    uplinks = tier.pods_joined;
    pods = divide_up(pods, tier.pods_joined);
    pods_per_node /= std::gcd(pods_per_node, tier.pods_joined);
  }
}

/// A leaf's bandwidth up, in cables. It need not be a whole number.
double read_uplink_share(const yaml::Fields& fields, int ports_down, int radix) {
  const yaml::Value* ratio = fields.find("oversubscription");
  const double share = ports_down / (ratio == nullptr ? 1 : read_oversubscription(*ratio, ports_down));
  constexpr double rounding_slack = 1e-9;
  const double cables = std::abs(share - std::round(share)) < rounding_slack ? std::round(share) : share;
  if (ports_down + cables > radix) {
    throw InputError{fields.required("ports_per_leaf").where(),
                     fmt::format("a leaf needs {} ports down and {} up, but the radix is {}; lower ports_per_leaf, or "
                                 "raise oversubscription",
                                 ports_down, std::ceil(cables), radix)};
  }
  return cables;
}

FabricPlan plan_from_radix(const yaml::Value& description, const Hosts& hosts, bool rails) {
  const yaml::Fields fields{
      description,
      {"shape", "radix", "ports_per_leaf", "oversubscription", "bandwidth", "latency", "kind", "uplinks", "reduces"}};
  const int radix = yaml::read_integer(fields.required("radix"), least_radix, most_cables, "radix");
  const yaml::Value* down = fields.find("ports_per_leaf");
  Clos clos{.hosts = hosts,
            .host_cable = read_cable(fields),
            .rails = rails && hosts.ports_per_node > 1,
            .reduces = fields.flag("reduces")};
  clos.ports_per_leaf =
      down != nullptr ? yaml::read_count(*down, radix - 1) : default_ports_per_leaf(hosts, clos.rails, radix / 2);
  std::vector<Cable> cables = read_uplinks(fields, clos.host_cable);

  // `destination` routing is even only if each uplink serves as many ports. Fewer, faster cables keep the ratio exact.
  const double share = read_uplink_share(fields, clos.ports_per_leaf, radix);
  const int uplinks = largest_divisor(clos.ports_per_leaf, static_cast<int>(share));
  for (Cable& cable : cables) cable.bandwidth = cable.bandwidth * (share / uplinks);

  if (hosts.nodes <= hosts.nodes_per_rack) return {};
  if (down == nullptr && !clos.rails && hosts.ports() <= radix) clos.ports_per_leaf = radix;
  add_tiers(clos, radix, uplinks, cables);
  return plan_clos(clos);
}

yaml::Fields leaf_spine_fields(const yaml::Value& description) {
  return {description,
          {"shape", "leaves", "ports_per_leaf", "spines", "bandwidth", "latency", "kind", "uplinks", "reduces"}};
}

}  // namespace

FabricPlan plan_one_switch(const yaml::Value& description, const Hosts& hosts) {
  const yaml::Fields fields{description, {"shape", "bandwidth", "latency", "kind", "reduces"}};
  return plan_clos({.hosts = hosts,
                    .host_cable = read_cable(fields),
                    .ports_per_leaf = hosts.ports(),
                    .reduces = fields.flag("reduces"),
                    .leaf_name = "switch"});
}

std::int64_t leaf_spine_ports(const yaml::Value& description, int /*ports_per_node*/) {
  const yaml::Fields fields = leaf_spine_fields(description);
  const std::int64_t leaves = yaml::read_count(fields.required("leaves"), most_ranks);
  return leaves * yaml::read_count(fields.required("ports_per_leaf"), most_ranks);
}

FabricPlan plan_leaf_spine(const yaml::Value& description, const Hosts& hosts) {
  const yaml::Fields fields = leaf_spine_fields(description);
  Clos clos{hosts, read_cable(fields), yaml::read_count(fields.required("ports_per_leaf"), most_ranks)};
  clos.reduces = fields.flag("reduces");
  const ClosTier spines{.pods_joined = clos.leaves(),
                        .parents = yaml::read_count(fields.required("spines"), most_ranks),
                        .cable = read_uplinks(fields, clos.host_cable).front()};
  if (clos.leaves() > 1) clos.tiers.push_back(spines);
  return plan_clos(clos);
}

FabricPlan plan_fat_tree(const yaml::Value& description, const Hosts& hosts) {
  return plan_from_radix(description, hosts, false);
}

FabricPlan plan_rails(const yaml::Value& description, const Hosts& hosts) {
  return plan_from_radix(description, hosts, true);
}

}  // namespace collsim
