// The benchmark's workloads on SimGrid, each driven the fastest way we know. Prints the simulated microseconds.
#include <cstdint>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <boost/program_options.hpp>
#include <fmt/core.h>
#include <simgrid/s4u.hpp>

namespace {

namespace s4u = simgrid::s4u;
namespace po = boost::program_options;

constexpr double link_bandwidth = 50e9;
constexpr double link_latency = 1e-6;
constexpr double host_speed = 1e9;  // Required, but nothing computes.

/// The same fabric as collsim's `fat-tree` scenario.
struct Fabric {
  unsigned leaves = 0;
  unsigned ranks_per_leaf = 0;
  unsigned spines = 0;
  /// SimGrid weights a flow's share by its path's latency. If set, links have none and senders sleep for it instead.
  bool precise = false;

  unsigned ranks() const { return leaves * ranks_per_leaf; }
  double latency_of_link() const { return precise ? 0 : link_latency; }
  double latency_of_path(unsigned from, unsigned to) const {
    return (from / ranks_per_leaf == to / ranks_per_leaf ? 2 : 4) * link_latency;
  }
};

using Hosts = std::vector<s4u::Host*>;

void configure(const Fabric& fabric) {
  xbt_log_control_set("root.threshold:warning");
  s4u::Engine::set_config("network/model:CM02");
  s4u::Engine::set_config("network/crosstraffic:0");
  s4u::Engine::set_config("network/TCP-gamma:0");
  // Small stacks with no guard page save SimGrid a system call and some memory for each actor.
  s4u::Engine::set_config("contexts/stack-size:64");
  s4u::Engine::set_config("contexts/guard-size:0");
  if (fabric.precise) {
    s4u::Engine::set_config("surf/precision:1e-15");
    s4u::Engine::set_config("maxmin/precision:1e-12");
  }
}

Hosts build_one_switch(const Fabric& fabric) {
  s4u::NetZone* zone = s4u::create_star_zone("switch");
  Hosts hosts;
  for (unsigned rank = 0; rank < fabric.ranks(); ++rank) {
    const std::string name = std::to_string(rank);
    hosts.push_back(zone->create_host(name, host_speed)->seal());
    const s4u::Link* link =
        zone->create_split_duplex_link(name, link_bandwidth)->set_latency(fabric.latency_of_link())->seal();
    zone->add_route(hosts.back()->get_netpoint(), nullptr, nullptr, nullptr, {{link, s4u::LinkInRoute::Direction::UP}});
  }
  zone->seal();
  return hosts;
}

/// SimGrid's fat tree picks the spine by destination mod spines, as `destination` routing does.
Hosts build_fat_tree(const Fabric& fabric) {
  Hosts hosts(fabric.ranks());
  const s4u::ClusterCallbacks add_host{[&](s4u::NetZone* zone, const auto& /*place*/, unsigned long rank) {
    hosts[rank] = zone->create_host(std::to_string(rank), host_speed)->seal();
    return std::pair{hosts[rank]->get_netpoint(), nullptr};
  }};
  const s4u::FatTreeParams shape{2, {fabric.ranks_per_leaf, fabric.leaves}, {1, fabric.spines}, {1, 1}};
  s4u::create_fatTree_zone("tree", nullptr, shape, add_host, link_bandwidth, fabric.latency_of_link(),
                           s4u::Link::SharingPolicy::SPLITDUPLEX)
      ->seal();
  return hosts;
}

/// The collectives, each as what one rank does.
class Collectives {
 public:
  Collectives(unsigned ranks, std::uint64_t bytes) : ranks_{ranks}, bytes_{bytes} {
    for (unsigned rank = 0; rank < ranks; ++rank) inboxes_.push_back(s4u::Mailbox::by_name(std::to_string(rank)));
  }

  void ring(unsigned self) {
    for (unsigned round = 0; round < 2 * (ranks_ - 1); ++round) exchange(self, (self + 1) % ranks_, bytes_ / ranks_);
  }

  /// For a power of two, nearest partner first. One inbox a rank is enough, as all ranks stay in step on these fabrics.
  void rabenseifner(unsigned self) {
    for (unsigned gap = 1; gap < ranks_; gap *= 2) exchange(self, self ^ gap, bytes_ / gap / 2);
    for (unsigned gap = ranks_ / 2; gap > 0; gap /= 2) exchange(self, self ^ gap, bytes_ / gap / 2);
  }

  void all_to_all(unsigned self) {
    std::vector<s4u::CommPtr> transfers;
    for (unsigned gap = 1; gap < ranks_; ++gap) {
      transfers.push_back(inboxes_[(self + gap) % ranks_]->put_async(this, bytes_ / ranks_));
      transfers.push_back(inboxes_[self]->get_async(&received_));
    }
    s4u::Comm::wait_all(transfers);
  }

 private:
  void exchange(unsigned self, unsigned to, std::uint64_t bytes) {
    const s4u::CommPtr send = inboxes_[to]->put_async(this, bytes);
    inboxes_[self]->get<Collectives>();
    send->wait();
  }

  unsigned ranks_;
  std::uint64_t bytes_;
  std::vector<s4u::Mailbox*> inboxes_;
  Collectives* received_ = nullptr;  ///< A message must carry a pointer, which nobody reads.
};

struct Flow {
  unsigned from = 0;
  unsigned to = 0;
  std::uint64_t bytes = 0;
};

/// Flows that run in turn.
using Chain = std::vector<Flow>;

/// Reads the plain `id,src,dst,bytes,after` that the benchmark writes, where a row waits for the one above or for none.
std::vector<Chain> read_chains(const std::string& path) {
  std::ifstream file{path};
  std::string line;
  if (!std::getline(file, line)) throw std::runtime_error{"can't read " + path};
  std::vector<Chain> chains;
  for (int row = 0; std::getline(file, line); ++row) {
    std::istringstream cells{line};
    int id = 0;
    int after = 0;
    char comma = 0;
    Flow flow;
    cells >> id >> comma >> flow.from >> comma >> flow.to >> comma >> flow.bytes >> comma;
    const bool well_formed = cells && id == row;
    const bool waits = static_cast<bool>(cells >> after);
    if (!well_formed || (waits && (chains.empty() || after != row - 1))) throw std::runtime_error{"bad row: " + line};
    if (!waits) chains.emplace_back();
    chains.back().push_back(flow);
  }
  return chains;
}

void run_traffic(const Fabric& fabric, const Hosts& hosts, const std::string& path) {
  const std::vector<Chain> chains = read_chains(path);
  for (const Chain& chain : chains) {
    s4u::Actor::create("sender", hosts.at(chain.front().from), [&] {
      for (const Flow& flow : chain) {
        if (fabric.precise) s4u::this_actor::sleep_for(fabric.latency_of_path(flow.from, flow.to));
        s4u::Comm::sendto(hosts.at(flow.from), hosts.at(flow.to), flow.bytes);
      }
    });
  }
  s4u::Engine::get_instance()->run();
}

void run_collective(const Hosts& hosts, const std::string& name, std::uint64_t bytes) {
  const std::map<std::string, void (Collectives::*)(unsigned)> programs{{"ring", &Collectives::ring},
                                                                        {"rabenseifner", &Collectives::rabenseifner},
                                                                        {"all-to-all", &Collectives::all_to_all}};
  const auto program = programs.find(name);
  if (program == programs.end()) throw std::runtime_error{"unknown collective '" + name + "'"};
  Collectives collectives{static_cast<unsigned>(hosts.size()), bytes};
  for (unsigned rank = 0; rank < hosts.size(); ++rank) {
    s4u::Actor::create("rank", hosts[rank], [&, rank] { (collectives.*program->second)(rank); });
  }
  s4u::Engine::get_instance()->run();
}

}  // namespace

int main(int argc, char** argv) {
  Fabric fabric;
  std::string collective;
  std::uint64_t bytes = 0;
  std::string traffic;
  po::options_description options{"Options"};
  auto add = options.add_options();
  add("leaves", po::value(&fabric.leaves)->required(), "1 is a single switch");
  add("ranks-per-leaf", po::value(&fabric.ranks_per_leaf)->required());
  add("spines", po::value(&fabric.spines)->required());
  add("collective", po::value(&collective), "ring, rabenseifner or all-to-all");
  add("bytes", po::value(&bytes), "the collective's size");
  add("traffic", po::value(&traffic), "a CSV file to run in place of a collective");
  add("precise", po::bool_switch(&fabric.precise), "share traffic max-min fairly, with tight tolerances");
  try {
    po::variables_map given;
    po::store(po::parse_command_line(argc, argv, options), given);
    po::notify(given);

    const s4u::Engine engine{"simgrid_workloads"};
    configure(fabric);
    const Hosts hosts = fabric.leaves == 1 ? build_one_switch(fabric) : build_fat_tree(fabric);
    if (traffic.empty()) {
      run_collective(hosts, collective, bytes);
    } else {
      run_traffic(fabric, hosts, traffic);
    }
    fmt::print("{}\n", s4u::Engine::get_clock() * 1e6);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n' << options;
    return 2;
  }
}
