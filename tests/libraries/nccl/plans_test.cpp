// Every schedule that NCCL could run computes its collective.
#include <set>

#include <gmock/gmock.h>

#include "sim/libraries/open_session.h"
#include "sim/topology/faults.h"
#include "tests/libraries/nccl/cluster.h"
#include "tests/support/schedules.h"

namespace collsim::nccl {
namespace {

/// Gives each "collective by algorithm" that it verified.
std::set<std::string> verify_all(const Topology& topology, const std::vector<std::string>& variables = {}) {
  const Network network{topology};
  const std::vector<Rank> group = uncut_ranks(topology);
  const LibraryOptions options{.environment = variables};
  std::set<std::string> verified;
  for (const auto& [name, collective] : collective_names) {
    const Job job{network, group, 1, has_root(collective) ? static_cast<int>(group.size()) / 2 : 0};
    const auto session = open_session(LibraryName::nccl, {job, collective, {}, options});
    for (const Bytes size : {1_KiB, 1_GiB}) {
      for (const Recipe& recipe : session->recipes(size)) {
        const std::string what = std::string{name} + " by " + recipe.algorithm;
        SCOPED_TRACE(what + " on " + std::to_string(group.size()) + " ranks of " + topology.name);
        const Schedule schedule = recipe.plan().per_byte;
        expect_right_for(job, collective, schedule);
        for (const Part& part : schedule.parts)
          EXPECT_TRUE(collective != Collective::send_recv || part.channel.ranks == group);
        verified.insert(what);
      }
    }
  }
  return verified;
}

TEST(NcclPlans, AreRightInOneNode) {
  EXPECT_THAT(
      verify_all(nodes_of("dgx-h100", 1)),
      testing::IsSupersetOf({"all-reduce by ring", "all-reduce by tree", "all-reduce by nvls", "all-gather by nvls",
                             "reduce-scatter by nvls", "all-to-all by p2p", "gather by p2p"}));
  for (const char* gpus : {"1", "2", "3"}) verify_all(nodes_of("dgx-h100", 1, {{"gpus_per_node", gpus}}));
  verify_all(nodes_of("dgx1-v100", 1));
  verify_all(nodes_of("pcie-8gpu", 1));
}

TEST(NcclPlans, AreRightAcrossNodes) {
  EXPECT_THAT(verify_all(nodes_of("dgx-h100", 3, {{"gpus_per_node", "4"}})),
              testing::Contains("all-reduce by nvls-tree"));
  EXPECT_THAT(verify_all(nodes_of("dgx-a100", 7, {{"gpus_per_node", "1"}})),
              testing::IsSupersetOf({"all-gather by pat", "reduce-scatter by pat"}));
  verify_all(nodes_of("dgx-h100", 2, {{"nics", "4"}}));
  verify_all(nodes_of("dgx-a100", 5, {{"gpus_per_node", "2"}}));
}

TEST(NcclPlans, AreRightWithSharp) {
  const Topology topology = nodes_of("dgx-h100", 3, {{"gpus_per_node", "4"}, {"sharp", "true"}});
  EXPECT_THAT(verify_all(topology, {"NCCL_COLLNET_ENABLE=1"}),
              testing::IsSupersetOf({"all-reduce by collnet-direct", "all-reduce by collnet-chain",
                                     "all-reduce by nvls", "all-gather by collnet-direct", "reduce-scatter by nvls"}));
}

TEST(NcclPlans, AreRightWhereNodesDiffer) {
  Topology topology = nodes_of("dgx-h100", 3, {{"gpus_per_node", "4"}, {"sharp", "true"}});
  Faults{topology}.cut("5", {});
  EXPECT_THAT(verify_all(topology, {"NCCL_COLLNET_ENABLE=1"}), testing::Contains("all-reduce by ring"));
}

}  // namespace
}  // namespace collsim::nccl
