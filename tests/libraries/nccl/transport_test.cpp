#include "tests/libraries/nccl/cluster.h"
#include "tests/support/matchers.h"

namespace collsim::nccl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(NcclTransport, IsTheFirstThatWorksInsideANode) {
  const Topology pcie = nodes_of("pcie-8gpu", 1);
  EXPECT_EQ(communicator_of(pcie).hop(0, 1).transport, Transport::pcie);
  EXPECT_EQ(communicator_of(pcie).hop(0, 2).transport, Transport::host_memory);
  EXPECT_EQ(pcie.devices[communicator_of(pcie).hop(0, 7).via].name, "node0/cpu1");
  EXPECT_EQ(communicator_of(pcie, {"NCCL_P2P_LEVEL=SYS"}).hop(0, 7).transport, Transport::pcie);
  EXPECT_EQ(Communicator(ArcGraph{pcie}, std::vector{0, 7}).hop(0, 7).transport, Transport::pcie) << "two GPUs on AMD";
  EXPECT_THAT(communicator_of(nodes_of("dgx1-v100", 1)).hop(0, 7).via, testing::AnyOf(3, 4));

  const Topology dgx = nodes_of("dgx-h100", 2);
  EXPECT_EQ(communicator_of(dgx).hop(0, 1).transport, Transport::nvlink);
  EXPECT_EQ(communicator_of(dgx, {"NCCL_P2P_DISABLE=1"}).hop(0, 1).transport, Transport::host_memory);
  const Communicator apart = communicator_of(dgx, {"NCCL_P2P_DISABLE=1", "NCCL_SHM_DISABLE=1"});
  EXPECT_EQ(apart.hop(0, 1).transport, Transport::rdma);
  EXPECT_EQ(apart.profile().nodes, 16);
}

TEST(NcclTransport, StagesInHostMemoryWithoutGpuDirect) {
  const Topology topology = nodes_of("dgx-h100", 2);
  const auto direct_ends = [&](const std::string& variable) {
    const Hop hop = communicator_of(topology, {variable}).hop(0, 8);
    EXPECT_EQ(hop.out.cpu == no_device, hop.out.gpu_direct);
    return std::pair{hop.out.gpu_direct, hop.in.gpu_direct};
  };
  EXPECT_EQ(direct_ends("NCCL_NET_GDR_LEVEL=PIX"), std::pair(true, true));
  EXPECT_EQ(direct_ends("NCCL_NET_GDR_LEVEL=LOC"), std::pair(false, false));
  EXPECT_EQ(direct_ends("NCCL_NET_GDR_READ=0"), std::pair(false, true));
  EXPECT_EQ(direct_ends("NCCL_IB_DISABLE=1"), std::pair(false, false));
}

TEST(NcclTransport, WarnsOfNicsThatTheTopologyLacks) {
  EXPECT_THAT(communicator_of(nodes_of("dgx-h100", 2), {"NCCL_IB_HCA==mlx5_0,mlx5_9"}).environment().warnings,
              ElementsAre(HasSubstr("no NIC for mlx5_9 in")));
  EXPECT_THAT(communicator_of(nodes_of("dgx-h100", 2), {"NCCL_IB_HCA=mlx5,ibp"}).environment().warnings, ElementsAre());
}

TEST(NcclTransport, FallsBackToSockets) {
  const auto transport = [](const char* fabric, const std::vector<std::string>& variables) {
    return communicator_of(nodes_of("dgx-h100", 2, {{"fabric", fabric}}), variables).hop(0, 8).transport;
  };
  EXPECT_EQ(transport("tcp", {}), Transport::socket);
  EXPECT_EQ(transport("roce", {"NCCL_IB_DISABLE=1"}), Transport::socket);
  EXPECT_EQ(transport("efa", {"NCCL_IB_DISABLE=1"}), Transport::rdma);
  EXPECT_EQ(transport("efa", {"NCCL_NET=Socket"}), Transport::socket);
  EXPECT_THAT(communicator_of(nodes_of("dgx-h100", 2), {"NCCL_IB_HCA=hfi"}).warnings(),
              ElementsAre(HasSubstr("sockets")));
}

TEST(NcclTransport, KeepsToTheListedNics) {
  const Topology topology = nodes_of("dgx-h100", 2);
  const Communicator communicator = communicator_of(topology, {"NCCL_IB_HCA==mlx5_5"});
  for (int channel = 0; channel < communicator.profile().channels; ++channel) {
    EXPECT_EQ(topology.devices[communicator.ring(channel).back().out.nic].name, "node1/nic5");
  }
}

TEST(NcclTransport, RelaysASendToTheReceiversRail) {
  const Topology topology = nodes_of("dgx-h100", 2);
  const Hop relayed = communicator_of(topology).p2p_hop(1, 13, 0);
  EXPECT_EQ(relayed.out.relay, 5);
  EXPECT_EQ(topology.devices[relayed.out.nic].name, "node0/nic5");
  EXPECT_EQ(topology.devices[relayed.in.nic].name, "node1/nic5");
  EXPECT_TRUE(relayed.out.gpu_direct);
  EXPECT_EQ(communicator_of(topology).p2p_hop(5, 13, 0).out.relay, no_device);
  for (const char* variable : {"NCCL_PXN_DISABLE=1", "NCCL_P2P_PXN_LEVEL=0"}) {
    const Hop direct = communicator_of(topology, {variable}).p2p_hop(1, 13, 0);
    EXPECT_EQ(direct.out.relay, no_device);
    EXPECT_EQ(topology.devices[direct.out.nic].name, "node0/nic1");
  }
}

}  // namespace
}  // namespace collsim::nccl
