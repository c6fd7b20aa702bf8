#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <unistd.h>

#include "sim/formats/topologies/fabric/hostlist.h"
#include "sim/formats/topologies/open.h"
#include "sim/formats/topologies/write_nccl_xml.h"
#include "sim/topology/device_names.h"
#include "sim/topology/write.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

/// Two A100s under one switch, the second at half its width, and a third on the other CPU.
constexpr std::string_view nccl_dump = R"(<system version="1">
<cpu numaid="1" arch="x86_64" vendor="GenuineIntel" familyid="6" modelid="106">
 <pci busid="0000:10:00.0" class="0x060400" link_speed="16.0 GT/s PCIe" link_width="16">
  <pci busid="0000:1A:00.0" class="0x030200" device="0x20b2" link_speed="16 GT/s" link_width="0">
   <gpu dev="2" sm="80" rank="1"><nvlink target="0000:1b:00.0" count="4" tclass="0x030200"/></gpu></pci>
  <pci busid="0000:1b:00.0" class="0x030200" device="0x20b2" link_speed="16 GT/s" link_width="8">
   <gpu dev="3" sm="80" rank="0"><nvlink target="0000:1a:00.0" count="4" tclass="0x030200"/></gpu></pci>
  <pci busid="0000:1c:00.0" class="0x020700" link_speed="16 GT/s" link_width="16">
   <nic><net name="mlx5_4" speed="200000" port="1" gdr="1"/></nic></pci>
 </pci>
 <nic><net name="docker0" speed="10000" port="0" gdr="0"/></nic>
</cpu>
<cpu numaid="0" arch="x86_64" vendor="GenuineIntel" familyid="6" modelid="106">
 <pci busid="0000:90:00.0" class="0x030200" device="0x20b2" link_speed="16 GT/s" link_width="16">
  <gpu dev="5" sm="80" rank="2"/></pci>
 <nic><net name="docker0" speed="10000" port="0" gdr="0"/></nic>
</cpu>
</system>
)";

constexpr std::string_view smi_matrix =
    "$ nvidia-smi topo -m\n"
    "\t\x1b[4mGPU0\tGPU1\tGPU2\tGPU3\tNIC0\tNIC1\tCPU Affinity\tNUMA Affinity\tGPU NUMA ID\x1b[0m\n"
    "GPU0\t X \tNV6\tNV6\tNV6\tPIX\tSYS\t0-7\t0\t\tN/A\n"
    "GPU1\tNV6\t X \tNV6\tNV6\tNODE\tSYS\t0-7\t0\t\tN/A\n"
    "GPU2\tNV6\tNV6\t X \tNV6\tSYS\tPXB\t8-15\t1\t\tN/A\n"
    "GPU3\tNV6\tNV6\tNV6\t X \tSYS\tPXB\t8-15\t1\t\tN/A\n"
    "NIC0\tPIX\tNODE\tSYS\tSYS\t X \tSYS\n"
    "NIC1\tSYS\tSYS\tPXB\tPXB\tSYS\t X \n"
    "\nNIC Legend:\n\n  NIC0: mlx5_2\n  NIC1: ibp5s0\n";

/// Hosts n2 and n10 on two switches, which a whole cable and a half one join.
constexpr std::string_view subnet = R"(# Initiated from node 00000000000000a1 port 00000000000000a1
Switch 41 "S-0000000000000001" # "MF0;left:MQM8700/U1" enhanced port 0 lid 1 lmc 0
[1] "H-00000000000000a1"[1](a1) # "n10 mlx5_0" lid 3 4xHDR
[2] "S-0000000000000002"[2] # "MF0;right:MQM8700/U1" lid 2 4xHDR
[3] "S-0000000000000002"[3] # "MF0;right:MQM8700/U1" lid 2 2xHDR
[41] "H-00000000000000f1"[1](f1) # "Mellanox Technologies Aggregation Node" lid 9 4xHDR

Switch 41 "S-0000000000000002" # "MF0;right:MQM8700/U1" enhanced port 0 lid 2 lmc 0
[1] "H-00000000000000a2"[1](a2) # "n2 mlx5_0" lid 4 4xEDR
[2] "S-0000000000000001"[2] # "MF0;left:MQM8700/U1" lid 1 4xHDR
[3] "S-0000000000000001"[3] # "MF0;left:MQM8700/U1" lid 1 4xHDR

Ca 1 "H-00000000000000f1" # "Mellanox Technologies Aggregation Node"
[1](f1) "S-0000000000000001"[41] # lid 9 lmc 0 "MF0;left:MQM8700/U1" lid 1 4xHDR

Ca 1 "H-00000000000000a2" # "n2 mlx5_0"
[1](a2) "S-0000000000000002"[1] # lid 4 lmc 0 "MF0;right:MQM8700/U1" lid 2 4xEDR

Ca 1 "H-00000000000000a1" # "n10 mlx5_0"
[1](a1) "S-0000000000000001"[1] # lid 3 lmc 0 "MF0;left:MQM8700/U1" lid 1 4xHDR
)";

constexpr std::string_view slurm_tree =
    "SwitchName=top Switches=s[0-1]  # The core.\nswitchname=s0 Nodes=a[08-10],\\\n  b LinkSpeed=9\nSwitchName = s1 "
    "Nodes=c[1-2]";

constexpr std::string_view astra =
    "topology: [ Ring, Switch ]\nnpus_count: [ 3, 2 ]\nbandwidth: [ 8.0, 2 ]\nlatency: [ 50, 1000.0 ]\n";

constexpr std::string_view simai =
    "7 2 2 1 8 H800\n4 5 6\n0 4 800Gbps 25ns 0\n1 4 800Gbps 25ns 0\n2 5 800Gbps 25ns 0\n3 5 800Gbps 25ns 0\n"
    "0 6 100Gbps 0.0005ms 0\n1 6 100Gbps 0.0005ms 0\n2 6 100Gbps 0.0005ms 0\n3 6 100Gbps 0.0005ms 0\n";

class Importing : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path_); }

  const std::string& save(std::string_view text) {
    std::ofstream{path_, std::ios::binary} << text;
    return path_;
  }
  Inspection inspect(std::string_view text, const std::vector<Setting>& settings = {}) {
    return inspect_topology(save(text), settings);
  }
  auto opening(std::string_view text, const std::vector<Setting>& settings = {}) {
    return [path = save(text), settings] { open_topology(path, settings); };
  }

 private:
  std::string path_ = testing::TempDir() + "collsim-" + testing::UnitTest::GetInstance()->current_test_info()->name() +
                      std::to_string(getpid());
};

Bandwidth between(const Topology& topology, std::string_view a, std::string_view b) {
  const DeviceNames names{topology};
  const std::pair<DeviceId, DeviceId> ends = std::minmax(names.device(a, {}), names.device(b, {}));
  Bandwidth total;
  for (const Link& link : topology.links) {
    if (ends == std::pair{std::min(link.a, link.b), std::max(link.a, link.b)}) total += link.capacity();
  }
  return total;
}

auto has_oddity(const std::string& what, const std::string& part) {
  return Contains(
      testing::AllOf(Field(&Oddity::what, HasSubstr(what)), Field(&Oddity::parts, Contains(HasSubstr(part)))));
}

auto has_gap(const std::string& setting) { return Contains(Field(&Gap::setting, testing::StartsWith(setting))); }

std::string_view up_to(std::string_view text, std::string_view part) { return text.substr(0, text.find(part)); }

TEST_F(Importing, AnNcclDumpGivesItsTreeAndSpeeds) {
  const auto [node, findings] = inspect(nccl_dump);
  EXPECT_EQ(node.devices[0].name, "node0/gpu3");
  EXPECT_EQ(summarise(node).nics, 2);
  EXPECT_EQ(between(node, "gpu2", "gpu3"), 4 * 25_GBps);
  EXPECT_EQ(between(node, "gpu2", "pcie0"), 63_GBps / 2);
  EXPECT_EQ(between(node, "gpu3", "pcie0"), 63_GBps / 4);
  EXPECT_EQ(between(node, "cpu0", "cpu1"), 10_GBps);
  EXPECT_EQ(node.hardware, (Hardware{80, CpuVendor::intel}));
  EXPECT_EQ(node.constants, load_topology("dgx-a100").constants);
  EXPECT_THAT(findings.missing, IsEmpty());
  EXPECT_THAT(findings.odd, has_oddity("trained down", "gpu3"));
  EXPECT_THAT(findings.odd, has_oddity("on another CPU", "gpu5"));
}

TEST_F(Importing, AClusterCablesOnlyTheNicsThatNcclWouldUse) {
  const auto [cluster, findings] = inspect(nccl_dump, {{"nodes", "3"}});
  EXPECT_EQ(cluster.rank_count, 9);
  EXPECT_EQ(summarise(cluster).switches, 1);
  EXPECT_EQ(between(cluster, "node2/mlx5_4", "leaf0"), 200_Gbps);
  EXPECT_EQ(between(cluster, "node2/docker0", "leaf0"), Bandwidth{});
  EXPECT_THAT(findings.assumed, has_gap("nics=nic4"));
  EXPECT_EQ(between(inspect(nccl_dump, {{"nodes", "2"}, {"nics", "docker0"}}).topology, "node1/docker0", "leaf0"),
            10_Gbps);
}

std::string nccl_dump_with(std::string_view part, std::string_view instead) {
  std::string dump{nccl_dump};
  return dump.replace(dump.find(part), part.size(), instead);
}

TEST_F(Importing, ADumpSaysWhichDevicesCannotServeTheNetwork) {
  EXPECT_EQ(summarise(inspect(nccl_dump_with(R"(port="1")", R"(port="1" net="0" gin="1")")).topology).nics, 1);
  EXPECT_THAT(inspect(nccl_dump_with(R"(rank="0")", R"(rank="0" gdr="0")")).findings.odd,
              has_oddity("no GPUDirect", "nic4"));
}

TEST_F(Importing, ADumpMayHaveAnAttributeWithNoName) {
  EXPECT_EQ(inspect(nccl_dump_with(R"(rank="2")", R"(rank="2" ="" gdr="1")")).topology.rank_count, 3);
}

TEST_F(Importing, APcilinkJoinsTheHalvesOfASwitch) {
  const std::string half = R"(<pci busid="0000:20:00.0" class="0x060400" link_speed="16 GT/s" link_width="16">
                              <pcilink target="0000:10:00.0"/></pci></cpu>)";
  EXPECT_EQ(between(inspect(nccl_dump_with("</cpu>", half)).topology, "pcie0", "pcie1"), 63_GBps / 2);
}

TEST_F(Importing, AGpuBesideANicKeepsItsPcieLinkThoughItHasC2c) {
  const std::string c2c = R"(<c2c bw="40000" count="5"/>)";
  const Topology beside = inspect(nccl_dump_with(R"(rank="1">)", R"(rank="1">)" + c2c)).topology;
  EXPECT_EQ(between(beside, "gpu2", "pcie0"), 63_GBps / 2);
  const Topology alone = inspect(nccl_dump_with(R"(rank="2"/>)", R"(rank="2">)" + c2c + "</gpu>")).topology;
  EXPECT_EQ(between(alone, "gpu5", "cpu1"), 200_GBps);
}

TEST_F(Importing, ATemplateAsksForWhatItLacks) {
  const std::string bare =
      R"(<system><cpu><pci busid="ffff:ff:01.0"><pci busid="0:1"/><pci busid="0:2"/><pci busid="0:3"/></pci></cpu></system>)";
  EXPECT_THAT(opening(bare), is_refused_with("--set gpus=0:1,0:2,0:3", "--set gpu="));
  EXPECT_THAT(opening(bare, {{"gpus", "0:1,0:2"}, {"gpu", "h100"}, {"nodes", "2"}}),
              is_refused_with("--set nic_speed="));
  const auto [node, findings] = inspect(bare, {{"gpus", "0:1,0:2"}, {"gpu", "h800"}});
  EXPECT_EQ(summarise(node).nics, 1);
  EXPECT_EQ(between(node, "gpu1", "nvswitch0"), 8 * 25_GBps);
  EXPECT_THAT(findings.assumed, has_gap("nvlinks=8"));
}

TEST_F(Importing, TheGpuModelSettlesWhetherAMatrixShowsASwitch) {
  EXPECT_THAT(opening(smi_matrix), is_refused_with("--set gpu="));
  EXPECT_EQ(between(inspect(smi_matrix, {{"gpu", "h100"}}).topology, "gpu0", "gpu3"), 6 * 25_GBps);
  EXPECT_EQ(between(inspect(smi_matrix, {{"gpu", "v100"}}).topology, "gpu0", "nvswitch0"), 6 * 25_GBps);
}

TEST_F(Importing, AMatrixGivesThePcieTreeHoweverItWasPasted) {
  const Topology node = inspect(smi_matrix).topology;
  for (const auto& [a, b] :
       {std::pair{"gpu0", "pcie0"}, {"mlx5_2", "pcie0"}, {"gpu1", "cpu0"}, {"pcie1", "cpu1"}, {"ibp5s0", "pcie4"}}) {
    EXPECT_GT(between(node, a, b), Bandwidth{}) << a;
  }
  std::string pasted = "\xEF\xBB\xBF";
  for (const char letter : smi_matrix) {
    pasted += letter == '\x1b' ? "^[" : letter == '\t' ? "   " : letter == '\n' ? "\r\n" : std::string{letter};
  }
  EXPECT_EQ(inspect(pasted).topology, node);
}

TEST_F(Importing, AGpuThatLostLinksIsOdd) {
  const auto [node, findings] = inspect("GPU0 GPU1 GPU2\nGPU0 X NV18 NV18\nGPU1 NV18 X NV16\nGPU2 NV16 NV16 X\n");
  EXPECT_EQ(between(node, "gpu0", "nvswitch0"), 18 * 25_GBps);
  EXPECT_EQ(between(node, "gpu2", "nvswitch0"), 16 * 25_GBps);
  EXPECT_THAT(findings.odd, has_oddity("fewer links", "gpu2 (16 of 18)"));
}

TEST_F(Importing, AnNpuMatrixIsAnAscendNode) {
  const Topology node =
      inspect("NPU0 NPU1 CPU Affinity\nNPU0 X HCCS 0-23\nNPU1 HCCS X 24-47\n", {{"nodes", "2"}}).topology;
  EXPECT_EQ(node.library, LibraryName::hccl);
  EXPECT_EQ(between(node, "2", "3"), between(load_topology("ascend-910b"), "2", "3"));
  EXPECT_EQ(summarise(node).nics, 4);
}

TEST_F(Importing, ASubnetCountsEachCableOnceAtItsLowerRate) {
  const auto [fabric, findings] = inspect(subnet);
  EXPECT_EQ(fabric.rank_count, 2);
  EXPECT_EQ(fabric.devices[0].name, "n2");
  EXPECT_EQ(between(fabric, "n2/mlx5_0", "right"), 100_Gbps);
  EXPECT_EQ(between(fabric, "left", "right"), 300_Gbps);
  EXPECT_THAT(findings.odd, has_oddity("slower", "left:right"));
}

TEST_F(Importing, ANodeStandsAtEachHost) {
  const Topology cluster = inspect(subnet, {{"node", "dgx-a100"}, {"nics", "1"}}).topology;
  EXPECT_EQ(cluster.devices[8].name, "n10/gpu0");
  EXPECT_EQ(between(cluster, "n10/nic0", "left"), 200_Gbps);
  EXPECT_EQ(cluster.library, LibraryName::nccl);
  EXPECT_THAT(opening(subnet, {{"nodes", "2"}}), is_refused_with("hosts="));
}

TEST_F(Importing, APortListingIsASubnetToo) {
  const Topology fabric = inspect(
                              "CA 1 1 0x0a 4x FDR10 - SW 2 7 0x0b ( 'n1 HCA-1' - 'sw' )\n"
                              "SW 2 7 0x0b 4x FDR10 - CA 1 1 0x0a ( 'sw' - 'n1 HCA-1' )\nSW 2 8 0x0b 4x ??? 'sw'\n")
                              .topology;
  EXPECT_EQ(between(fabric, "n1/HCA-1", "sw"), 40_Gbps);
}

TEST_F(Importing, AFileWithNoEndMarkIsDoubtedIfItSeemsToLackItsEnd) {
  const auto is_doubted = Contains(Field(&Gap::what, HasSubstr("that the file is whole")));
  const std::string leaves = "SwitchName=a Nodes=n1\nSwitchName=b Nodes=n2\n";
  EXPECT_THAT(inspect(leaves).findings.assumed, is_doubted);
  EXPECT_THAT(inspect(leaves + "SwitchName=top Switches=a,b\n").findings.assumed, testing::Not(is_doubted));
  const std::string port = "CA 1 1 0x0a 4x EDR - SW 2 7 0x0b ( 'n1' - 'sw' )\n";
  EXPECT_THAT(inspect(port).findings.assumed, is_doubted);
  EXPECT_THAT(inspect(port + "SW 2 7 0x0b 4x EDR - CA 1 1 0x0a ( 'sw' - 'n1' )\n").findings.assumed,
              testing::Not(is_doubted));
}

TEST_F(Importing, ALaunchersPrefixMakesNoDifference) {
  for (const std::string_view text : {nccl_dump, subnet, slurm_tree, astra, simai}) {
    const Topology plain = inspect(text).topology;
    for (const std::string prefix : {"[1,0]<stdout>:", " 0: ", "node01: "}) {
      std::string pasted = prefix;
      for (const char letter : text) pasted += letter == '\n' ? '\n' + prefix : std::string{letter};
      EXPECT_EQ(inspect(pasted).topology, plain) << pasted;
    }
  }
}

TEST_F(Importing, ASlurmTreeCarriesWhatHangsBelow) {
  EXPECT_THAT(opening(slurm_tree), is_refused_with("--set nic_speed="));
  const Topology tree = inspect(slurm_tree, {{"nic_speed", "100Gb/s"}, {"oversubscription", "2:1"}}).topology;
  EXPECT_EQ(tree.rank_count, 6);
  EXPECT_EQ(between(tree, "a09", "s0"), 100_Gbps);
  EXPECT_EQ(between(tree, "s0", "top"), 4 * 100_Gbps / 2);
  EXPECT_EQ(inspect(slurm_tree, {{"hosts", "a[09-10],c2"}}).topology.rank_count, 3);
  EXPECT_THAT(inspect("SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n3").findings.odd,
              has_oddity("nothing joins", "n3"));
  EXPECT_THAT(opening("SwitchName=l Nodes=n\nSwitchName=a Switches=b\nSwitchName=b Switches=a"),
              is_refused_with(":2:", "circle"));
}

TEST_F(Importing, OnlyATitleIsPassedOverAboveSlurmsFirstEntry) {
  const std::string rest = "\nSwitchName=b Nodes=n3\n";
  EXPECT_EQ(inspect("Our cluster" + rest).topology.rank_count, 1);
  EXPECT_EQ(inspect("Nodes=n[1-2] SwitchName=a" + rest).topology.rank_count, 3);
  EXPECT_THAT(opening("SwichName=a Nodes=n[1-2]" + rest), is_refused_with(":1:", "SwichName"));
  EXPECT_EQ(inspect("BlockSizes=2\nBlockName=a Nodes=n[1-2]").topology.rank_count, 2);
}

TEST_F(Importing, ASlurmBlockIsARack) {
  const Topology racks =
      inspect("BlockName=a Nodes=n[1-3]\nBlockName=b Nodes=n4\nBlockSizes=3\n", {{"node", "gb200-nvl72"}}).topology;
  EXPECT_GT(between(racks, "n3/gpu3", "rack0/nvswitch0"), Bandwidth{});
  EXPECT_GT(between(racks, "n4/gpu0", "rack1/nvswitch0"), Bandwidth{});
}

TEST(Hostlist, PadsAndMultiplies) {
  EXPECT_THAT(importing::expand_hostlist("r[1-2]n[09-10].x,b[7,9]", {}),
              ElementsAre("r1n09.x", "r1n10.x", "r2n09.x", "r2n10.x", "b7", "b9"));
  EXPECT_THAT([] { importing::expand_hostlist("n[1-9999][1-9999]", {}); }, is_refused_with("limit"));
}

TEST_F(Importing, SimulatorsKeepTheirOwnUnits) {
  const Topology torus = inspect(astra).topology;
  EXPECT_EQ(between(torus, "3", "5"), 8_GiB / 1000_ms);
  EXPECT_EQ(between(torus, "4", "dim1/switch1"), 2_GiB / 1000_ms);
  EXPECT_THAT(torus.links.back().latency, IsCloseTo(1_us));
  const Topology servers = inspect(simai).topology;
  EXPECT_EQ(between(servers, "2", "nvswitch5"), 100_GBps);
  EXPECT_THAT(servers.links.back().latency, IsCloseTo(500_ns));
}

TEST_F(Importing, ATruncatedOrForeignFileIsRefusedAtItsLine) {
  EXPECT_THAT(opening(up_to(nccl_dump, "<cpu numaid=\"0")), is_refused_with(":12:", "cut short"));
  EXPECT_THAT(opening(up_to(smi_matrix, "NIC1\tSYS")), is_refused_with(":7:", "NIC1", "cut short"));
  EXPECT_THAT(opening(up_to(subnet, "Ca 1 \"H-00000000000000a1")), is_refused_with(":17:", "no record"));
  EXPECT_THAT(opening(subnet.substr(0, subnet.size() - 3)), is_refused_with(":20:", "no rate"));
  EXPECT_THAT(opening(up_to(slurm_tree, "SwitchName =")), is_refused_with(":1:", "'s1' is never defined"));
  EXPECT_THAT(opening(up_to(astra, "latency")), is_refused_with(":3:", "latency"));
  EXPECT_THAT(opening(up_to(simai, "3 6")), is_refused_with(":9:", "link 8 of 8"));
  EXPECT_THAT(opening("BlockName=a Nodes=n[1-8]\nBlockName=b Nodes=n"), is_refused_with(":2:", "BlockSizes"));
  EXPECT_THAT(opening("<graphs/>"), is_refused_with(":1:", "<graphs>"));
  EXPECT_THAT(opening("GPU0 GPU1\nGPU0 X OK\nGPU1 OK X"), is_refused_with(":2:", "-p2p"));
  EXPECT_THAT(opening("\nDear all,\n"), is_refused_with(":2:", "ibnetdiscover"));
}

TEST_F(Importing, EveryImportLoadsBackFromItsYaml) {
  const std::string_view odd_names = "SwitchName=null Nodes=7,A,a,*x,a:b,~,$y";
  for (const std::string_view text : {nccl_dump, smi_matrix, subnet, slurm_tree, astra, simai, odd_names}) {
    const Topology imported = inspect(text).topology;
    std::ostringstream yaml;
    write_yaml(imported, yaml);
    EXPECT_EQ(inspect(yaml.str()).topology, imported) << text;
  }
}

TEST_F(Importing, AScenarioSurvivesNcclsXml) {
  const std::vector<Setting> settings{{"nodes", "4"}};
  for (const char* name : {"dgx-h100", "dgx-b200"}) {
    const Topology scenario = load_topology(name, settings);
    std::ostringstream xml;
    write_nccl_xml(scenario, xml);
    Topology imported = inspect(xml.str(), settings).topology;
    imported.name = name;
    EXPECT_EQ(imported, scenario);
  }
}

}  // namespace
}  // namespace collsim
