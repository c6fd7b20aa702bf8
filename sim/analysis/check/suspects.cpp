#include "sim/analysis/check/suspects.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "sim/analysis/check/link_filters.h"
#include "sim/core/quantity_text.h"
#include "sim/topology/constants.h"

namespace collsim::checking {
namespace {

using enum Cause;

void set_constant(Topology& topology, const std::string& name, double value) { topology.constants[name].value = value; }

void scale_constants(Topology& topology, Dimension dimension, double factor) {
  for (const ConstantInfo& constant : known_constants()) {
    if (constant.dimension == dimension)
      set_constant(topology, std::string{constant.name}, value_of_constant(topology, constant.name) * factor);
  }
}

/// The working NICs of each of the group's nodes that has any.
std::vector<std::vector<DeviceId>> nics_by_node(const Topology& topology, std::span<const Rank> group) {
  std::map<int, std::vector<DeviceId>> by_node;
  for (const Rank rank : group) {
    if (const std::optional<int> node = topology.devices[rank].node) by_node.try_emplace(*node);
  }
  for (DeviceId id = 0; id < std::ssize(topology.devices); ++id) {
    const Device& device = topology.devices[id];
    if (device.kind == DeviceKind::nic && !device.cut && device.node && by_node.contains(*device.node))
      by_node[*device.node].push_back(id);
  }
  std::vector<std::vector<DeviceId>> nodes;
  for (auto& [node, nics] : by_node) {
    if (!nics.empty()) nodes.push_back(std::move(nics));
  }
  return nodes;
}

/// The NICs from place `first` to below `end`, in some of the nodes.
LinkFilter nics_of(std::span<const std::vector<DeviceId>> nodes, std::size_t first, std::size_t end) {
  std::set<DeviceId> nics;
  for (const std::vector<DeviceId>& node : nodes) {
    for (std::size_t place = first; place < std::min(end, node.size()); ++place) nics.insert(node[place]);
  }
  return links_at(std::move(nics));
}

class SuspectList {
 public:
  SuspectList(const Trial& trial, bool is_large)
      : trial_{trial},
        topology_{*trial.topology},
        group_{trial.request.participants.groups.front()},
        is_large_{is_large},
        is_nccl_{trial.log.library == LibraryName::nccl} {
    if (has_network()) nics_ = nics_by_node(topology_, group_);
  }

  std::vector<Suspect> of_slowness() && {
    if (!nics_.empty()) add_missing_nics();
    add_slow_links();
    if (has_network()) add_thin_spines();
    if (is_nccl_) add_lost_transports();
    if (is_nccl_) add_channel_limits();
    add_delays();
    return std::move(suspects_);
  }

  std::vector<Suspect> of_speed() && {
    for (const double factor : {1.25, 1.5, 2.0, 4.0}) {
      if (has_network()) add_faster(faster_network, is_cable, "the network's", factor);
      add_faster(faster_links, is_between_gpus, "the GPUs'", factor);
      add_quicker_host(factor);
    }
    if (!nics_.empty())
      add_setting(faster_network, {"nics", std::to_string(2 * nics_.front().size())}, "each node has twice the NICs");
    if (is_nccl_) add_variables(more_channels, {"NCCL_MIN_CTAS=32"}, "NCCL uses 32 channels");
    if (is_nccl_ && has_network()) {
      add_variables(sharp, {"NCCL_COLLNET_ENABLE=1"}, "the network's switches do the sums");
      suspects_.back().settings = {{"sharp", "true"}};
    }
    return std::move(suspects_);
  }

 private:
  bool has_network() const { return trial_.nodes > 1; }

  bool may_have_nvls() const { return topology_.hardware.compute_capability.value_or(90) >= 90; }

  bool has_any(const LinkFilter& is_meant) const {
    return std::ranges::any_of(topology_.links, [&](const Link& link) { return is_meant(topology_, link); });
  }

  template <typename Change>
  void add_fixed(Cause cause, const std::string& text, const Change& change) {
    suspects_.push_back({cause, [=](double /*strength*/, Topology& topology, RunRequest& request) {
                           change(topology, request);
                           return text;
                         }});
  }

  void add_variables(Cause cause, const std::vector<std::string>& variables, std::string_view text) {
    add_fixed(cause, fmt::format("{}, as with {}", text, fmt::join(variables, " ")),
              [=](Topology&, RunRequest& request) {
                std::ranges::copy(variables, std::back_inserter(request.library.environment));
              });
  }

  void add_setting(Cause cause, const Setting& setting, std::string_view text) {
    add_fixed(cause, fmt::format("{}, as with --set {}={}", text, setting.key, setting.value),
              [](Topology&, RunRequest&) {});
    suspects_.back().settings = {setting};
  }

  void add_cut(Cause cause, const LinkFilter& links, const std::string& text) {
    if (!has_any(links)) return;
    add_fixed(cause, text, [=](Topology& topology, RunRequest&) {
      change_links(topology, links, [](Link& link) { link.cut = true; });
    });
  }

  void add_slowdown(Cause cause, const LinkFilter& links, std::string_view what) {
    if (!has_any(links)) return;
    const auto apply = [=](double strength, Topology& topology, RunRequest&) {
      change_links(topology, links, [&](Link& link) { link.health /= 1 + strength; });
      return fmt::format("{} at about {:.2g}% of the bandwidth", what, std::min(100 / (1 + strength), 99.0));
    };
    suspects_.push_back({cause, apply, Strength::slowdown});
  }

  void add_missing_nics() {
    const std::size_t all = nics_.front().size();
    std::set<std::size_t> counts{1, all / 4, all / 2, 3 * all / 4};
    if (!is_large_) counts.insert({2, 3 * all / 8, 5 * all / 8, all - 1});
    for (const std::size_t count : counts) {
      if (count == 0 || count >= all) continue;
      const auto text = [&](std::string_view where) { return fmt::format("{} only {} of {} NICs", where, count, all); };
      add_cut(fewer_nics, nics_of(nics_, count, all), text("each node uses"));
      // So they are spread over the PCIe switches.
      if (all % count == 0 || !is_large_)
        add_setting(fewer_nics, {"nics", std::to_string(count)}, text("each node has"));
      if (!is_large_) add_cut(fewer_nics, nics_of(std::span{nics_}.last(1), 0, all - count), text("one node uses"));
    }
  }

  void add_slow_links() {
    if (has_network()) add_slowdown(slow_link, is_cable, "every NIC runs");
    if (is_large_) {
      add_slowdown(slow_link, nics_of(nics_, 0, 1), "a NIC runs");
      return add_slowdown(slow_link, is_between_gpus, "links between GPUs run");
    }
    if (has_network()) add_slower_ports();
    // A tree's root and its leaves carry less than the nodes between them.
    for (const std::size_t node : std::set{std::size_t{0}, nics_.size() / 2}) {
      if (node < nics_.size()) add_slowdown(slow_link, nics_of({&nics_[node], 1}, 0, 1), "one NIC runs");
    }
    add_slowdown(slow_link, links_at({group_.front()}), "one GPU's links run");
    add_slowdown(slow_link, is_between_gpus, "all links between GPUs run");
    if (group_.size() > 1)
      add_slowdown(slow_link, both(links_at({group_[0]}), links_at({group_[1]})), "one link between two GPUs runs");
    if (has_network())
      add_slowdown(slow_link, both(links_at({group_.back()}), is_between_gpus), "one GPU's links to the others run");
  }

  /// NCCL sees the speed of a port, and plans its channels for it.
  void add_slower_ports() {
    for (const int divisor : {2, 4}) {
      add_fixed(slow_link, fmt::format("every NIC's port has trained down to 1/{} of its speed", divisor),
                [=](Topology& topology, RunRequest&) {
                  change_links(topology, is_cable, [&](Link& link) { link.bandwidth = link.bandwidth / divisor; });
                });
    }
  }

  void add_thin_spines() {
    if (!has_any(is_uplink)) return;
    for (const int ratio : {2, 3, 4, 8}) {
      add_setting(oversubscribed, {"oversubscription", std::to_string(ratio)},
                  fmt::format("the leaves are oversubscribed {}:1", ratio));
    }
    add_slowdown(oversubscribed, is_uplink, "the links between switches run");
  }

  void add_lost_transports() {
    if (may_have_nvls()) add_variables(no_nvls, {"NCCL_NVLS_ENABLE=0"}, "the NVSwitches do no sums");
    if (has_any(is_between_gpus)) {
      add_variables(no_nvlink, {"NCCL_P2P_DISABLE=1"}, "GPUs talk through host memory");
      if (may_have_nvls())
        add_variables(no_nvlink, {"NCCL_P2P_DISABLE=1", "NCCL_NVLS_ENABLE=0"}, "GPUs talk only through host memory");
      add_cut(no_nvlink, is_between_gpus, "NVLink is down, so GPUs talk over PCIe");
    }
    if (!has_network()) return;
    add_variables(no_nvlink, {"NCCL_MNNVL_ENABLE=0"}, "NVLink is not used between nodes");
    add_variables(no_gdr, {"NCCL_NET_GDR_LEVEL=LOC"}, "data for the network goes through host memory");
    add_variables(no_gdr, {"NCCL_NET_GDR_READ=0"}, "data is sent from host memory");
    // Unlike NCCL_IB_DISABLE, this also passes over a plugin such as EFA's.
    add_variables(tcp_fallback, {"NCCL_NET=Socket"}, "the network is used through TCP sockets");
    // What a stream carries differs widely between hosts.
    for (const double factor : is_large_ ? std::vector{0.25} : std::vector{0.06, 0.25, 0.5, 2.0}) {
      const Bandwidth rate = rate_constant(topology_, "tcp_stream_rate") * factor;
      add_fixed(tcp_fallback, fmt::format("the network is used through TCP sockets of about {} each", readable(rate)),
                [=](Topology& topology, RunRequest& request) {
                  request.library.environment.emplace_back("NCCL_NET=Socket");
                  set_constant(topology, "tcp_stream_rate", rate.value());
                });
    }
  }

  void add_channel_limits() {
    for (const int count : is_large_ ? std::vector{1, 2, 4, 8} : std::vector{1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16}) {
      const std::string text = fmt::format("NCCL is held to {} channel{}", count, count > 1 ? "s" : "");
      add_variables(few_channels, {fmt::format("NCCL_MAX_NCHANNELS={}", count)}, text);
      // This one binds NVLS too, and is otherwise the same.
      if (may_have_nvls()) add_variables(few_channels, {fmt::format("NCCL_MAX_CTAS={}", count)}, text);
    }
  }

  template <typename Change>
  void add_delay(std::string_view what, const Change& change) {
    const auto apply = [=](double strength, Topology& topology, RunRequest&) {
      change(topology, 1_us * strength);
      return fmt::format("{} takes about {:.{}f} us longer", what, strength, strength < 10 ? 1 : 0);
    };
    suspects_.push_back({high_latency, apply, Strength::delay});
  }

  void add_delays() {
    const auto to_links = [](const LinkFilter& links) {
      return [=](Topology& topology, Duration delay) {
        change_links(topology, links, [&](Link& link) { link.latency += delay; });
      };
    };
    const auto to_constant = [](const std::string& name) {
      return [=](Topology& topology, Duration delay) {
        set_constant(topology, name, (time_constant(topology, name) + delay).value());
      };
    };
    if (has_network()) add_delay("each link into the network", to_links(is_cable));
    if (has_network() && is_nccl_) add_delay("the proxy threads' part of each hop", to_constant("proxy_latency"));
    if (!is_large_) add_delay("each link between GPUs", to_links(is_between_gpus));
    add_delay("starting a call", to_constant(is_nccl_ ? "kernel_time" : "hccl_start_time"));
    if (!is_nccl_) add_delay("the host's part of a call", to_constant("hccl_launch_time"));
    if (trial_.request.library.launch == LaunchMode::one_thread_many)
      add_delay("the launch on each GPU", to_constant("launch_time"));
    if (trial_.knows_launch) return;
    add_fixed(launch_mode, "one thread launched on all of a node's GPUs, as with `-g`",
              [](Topology&, RunRequest& request) { request.library.launch = LaunchMode::one_thread_many; });
  }

  /// What feeds the links must keep up, or it would become the limit.
  void add_faster(Cause cause, const LinkFilter& links, std::string_view whose, double factor) {
    if (!has_any(links)) return;
    const LinkFilter raised = [=](const Topology& topology, const Link& link) {
      return is_between_gpus(topology, link) == (cause == faster_links);
    };
    add_fixed(cause, fmt::format("{} links are about {} times as fast as the topology says", whose, factor),
              [=](Topology& topology, RunRequest&) {
                change_links(topology, raised, [&](Link& link) { link.bandwidth = link.bandwidth * factor; });
                scale_constants(topology, Dimension::rate, factor);
              });
  }

  void add_quicker_host(double factor) {
    add_fixed(low_latency, fmt::format("the library's overheads are about {:.0f}% of the model's", 100 / factor),
              [=](Topology& topology, RunRequest&) { scale_constants(topology, Dimension::time, 1 / factor); });
  }

  const Trial& trial_;
  const Topology& topology_;
  const std::vector<Rank>& group_;
  bool is_large_;
  bool is_nccl_;
  std::vector<std::vector<DeviceId>> nics_;  // Of each node that takes part, if there are several.
  std::vector<Suspect> suspects_;
};

}  // namespace

std::vector<Suspect> suspects_for(const Trial& trial, Health health, bool is_large) {
  return health == Health::too_fast ? SuspectList{trial, is_large}.of_speed()
                                    : SuspectList{trial, is_large}.of_slowness();
}

}  // namespace collsim::checking
