// The files that users keep must open in every later release. See tests/stored/README.md.
#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "sim/formats/nccl/files.h"
#include "sim/formats/price_list.h"
#include "sim/formats/schedule_file.h"
#include "sim/formats/topologies/open.h"
#include "sim/topology/constants.h"
#include "sim/topology/device_names.h"
#include "sim/topology/gpu_figures.h"
#include "sim/topology/write.h"
#include "sim/workload/workload.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

std::string v1(const std::string& name) { return STORED "v1/" + name; }

TEST(StoredFiles, AnExplicitTopologyHasItsGraph) {
  const Topology topology = open_topology(v1("explicit.yaml"));
  using enum DeviceKind;
  EXPECT_EQ(topology.name, "stored: all keys");
  EXPECT_EQ(topology.devices, (std::vector<Device>{{"node0/gpu0", rank, 0},
                                                   {"node0/gpu1", rank, 0},
                                                   {"2"},
                                                   {.name = "3", .cut = true},
                                                   {"node0/nvswitch0", nvswitch, 0, false, true},
                                                   {"node0/nvswitch1", nvswitch, 0},
                                                   {"node0/pcie0", pcie_switch, 0},
                                                   {"node0/cpu0", cpu, 0},
                                                   {"node0/nic0", nic, 0},
                                                   {"leaf", network_switch},
                                                   {"no", network_switch}}));
  const auto microseconds = [](double count) { return Duration{count / 1e6}; };
  EXPECT_EQ(topology.links, (std::vector<Link>{{0, 4, 25_GBps, microseconds(0.3), 6, LinkKind::nvlink},
                                               {0, 5, 25_GBps, microseconds(0.3), 1, LinkKind::xgmi},
                                               {0, 1, 28_GBps, {}, 1, LinkKind::hccs, 0.25},
                                               {1, 6, 63_GBps / 2, microseconds(0.2), 1, LinkKind::pcie},
                                               {6, 7, 10_GBps, microseconds(0.2), 1, LinkKind::socket},
                                               {6, 8, 63_GBps / 2, microseconds(0.2)},
                                               {8, 9, 50_GBps, microseconds(1), 1, LinkKind::infiniband},
                                               {9, 10, 200_GBps / 3, microseconds(1), 1, LinkKind::roce},
                                               {2, 10, 100_Gbps, microseconds(15), 1, LinkKind::efa},
                                               {3, 9, 10_Gbps, microseconds(25), 1, LinkKind::tcp, 1, true}}));
  EXPECT_THAT(topology.striped, ElementsAre(ElementsAre(4, 5)));
  EXPECT_THAT(topology.addresses, ElementsAre(1, 0, 3, 2));
  EXPECT_THAT(topology.timed_faults,
              ElementsAre(FieldsAre(IsCloseTo(2_ms), "node0/gpu0:node0/nvswitch1", ElementsAre(1), 0),
                          FieldsAre(IsCloseTo(3_ms), "leaf", testing::IsSupersetOf({6, 7}), 0.5)));
  EXPECT_THAT(topology.straggler(1).joins, IsCloseTo(100_us));
  EXPECT_EQ(topology.straggler(2).speed, 0.75);
}

TEST(StoredFiles, AnExplicitTopologyHasItsCosts) {
  const Topology topology = open_topology(v1("explicit.yaml"));
  EXPECT_THAT(topology.cost, FieldsAre(IsCloseTo(2_us), 500_GBps));
  EXPECT_EQ(topology.routing, Routing::spray);
  EXPECT_EQ(topology.gpu_memory, 80_GiB);
  EXPECT_EQ(topology.hardware, (Hardware{90, CpuVendor::amd, 2}));
  EXPECT_EQ(topology.library, LibraryName::nccl);
  EXPECT_EQ(topology.likely,
            (std::vector<LikelyRange>{{Span::one_domain, 1_B, 8, 0.75, 1.5}, {Span::network, 1_MiB, 64, 0.5, 2}}));
  EXPECT_EQ(topology.constants.size(), 44);
  EXPECT_EQ(topology.gpu.size(), 15);
  const std::map<Dimension, double> in_file{
      {Dimension::time, 3e-6}, {Dimension::rate, 7e9}, {Dimension::share, 0.5}, {Dimension::number, 2}};
  for (const auto& [name, constant] : topology.constants)
    EXPECT_DOUBLE_EQ(constant.value, in_file.at(constant_named(name).dimension)) << name;
  for (const auto& [name, figure] : topology.gpu)
    EXPECT_DOUBLE_EQ(figure.value, in_file.at(gpu_figure_named(name).dimension)) << name;
}

TEST(StoredFiles, ACompactTopologyGeneratesItsParts) {
  const TopologySummary summary = summarise(open_topology(v1("compact.yaml")));
  EXPECT_EQ(summary.ranks, 4 * 2);
  EXPECT_EQ(summary.nics, 4 * 2);
  EXPECT_EQ(summary.pcie_switches, 4 * 2);
  EXPECT_EQ(summary.reducing_switches, 2);
  // A node has 3 NVLinks, 4 + 2 + 2 of PCIe, 4 to its rack and 2 to leaves, which have half as many up. Three are cut.
  EXPECT_EQ(summary.links, 4 * (3 + 8 + 4 + 2 + 1) - 3);
  EXPECT_THAT(summary.cut, ElementsAre("node0/gpu0:node0/gpu1"));
}

TEST(StoredFiles, ACalibrationHasItsConstantsSettingsAndFaults) {
  const Topology topology = open_topology(v1("calibration.yaml"), std::vector<Setting>{{"nodes", "2"}});
  EXPECT_DOUBLE_EQ(value_of_constant(topology, "kernel_time"), 3.99e-6);
  EXPECT_DOUBLE_EQ(value_of_constant(topology, "simple_rate"), 25.3e9);
  EXPECT_DOUBLE_EQ(value_of_constant(topology, "nic_efficiency"), 0.976);
  EXPECT_EQ(topology.library, LibraryName::nccl);
  EXPECT_THAT(topology.links, testing::Contains(testing::Field(&Link::kind, LinkKind::roce)));
  const TopologySummary summary = summarise(topology);
  EXPECT_EQ(summary.nics, 2 * 4);
  EXPECT_THAT(summary.cut, ElementsAre("node0/gpu7:node0/nvswitch0"));
  EXPECT_THAT(summary.degraded, testing::Contains(FieldsAre(testing::HasSubstr("node0/nic0"), 0.9)));
}

TEST(StoredFiles, SchedulesAreRightAndKeepTheirChannels) {
  const Topology machine = load_topology("dgx-a100");
  const StoredSchedule stored = load_schedule(v1("schedule.json"), machine);
  ASSERT_FALSE(stored.flaw);
  EXPECT_EQ(stored.name, "two ways");
  EXPECT_EQ(std::pair(*stored.least_size, *stored.most_size), std::pair(1_KiB, 1_GiB));
  const std::vector<Part>& parts = stored.schedule.parts;
  ASSERT_EQ(parts.size(), 3);
  EXPECT_THAT(parts[0].size, IsCloseTo(2 * parts[2].size));
  EXPECT_EQ(parts[1].chunks, 4);
  EXPECT_THAT(parts[0].channel.ranks, ElementsAre(1, 0));
  const DeviceNames names{machine};
  EXPECT_THAT(parts[0].channel.nics,
              ElementsAre(FieldsAre(names.find("nic1"), std::nullopt), FieldsAre(std::nullopt, names.find("nic0"))));

  const StoredSchedule pipeline = load_schedule(v1("pipeline.json"), machine);
  ASSERT_FALSE(pipeline.flaw);
  EXPECT_EQ(std::tuple(pipeline.collective, pipeline.root(), pipeline.stages), std::tuple(Collective::broadcast, 2, 2));

  const StoredSchedule msccl = load_schedule(v1("msccl.xml"), machine);
  ASSERT_FALSE(msccl.flaw);
  EXPECT_EQ(std::tuple(msccl.collective, msccl.ranks, msccl.least_size), std::tuple(Collective::all_gather, 2, 1_KiB));
}

TEST(StoredFiles, AWorkloadHasItsJobs) {
  const Workload workload = load_workload(v1("workload.yaml"));
  EXPECT_EQ(workload.placement, "spread");
  ASSERT_EQ(workload.jobs.size(), 3);
  const TrainingJob& job = workload.jobs[0];
  EXPECT_EQ(std::tuple(job.name, job.gpus, job.ranks, job.tokens), std::tuple("experts", 120, "0-119", 15e12));
  EXPECT_THAT(job.training,
              FieldsAre(FieldsAre("tiny", 12, 1024, 512, 16, 4, 128, 32000, 4096, true, true, 8, 3, 256, testing::_),
                        Precision::fp16, false, true, 96,
                        FieldsAre(2, 3, 4, 5, 4, 2, 2, Recompute::selective, true, Sharding::full),
                        ElementsAre(1, 2, 2, 2, 2, 3), testing::Optional(FieldsAre(IsCloseTo(1_ms), IsCloseTo(3_ms))),
                        2, 4, false, false));
  EXPECT_EQ(workload.jobs[1].training.model.layers, 5);  // 50 MB of gradients in buckets of 10 MiB.
  EXPECT_EQ(workload.jobs[2].training.model.layers, 32);
}

TEST(StoredFiles, PriceListsHaveTheirPrices) {
  for (const char* name : {"prices.yaml", "prices.csv"}) {
    EXPECT_THAT(load_price_list(v1(name)),
                FieldsAre(ElementsAre(FieldsAre(Item::node, "dgx-h100", 250'000), FieldsAre(Item::gpu, "", 100),
                                      FieldsAre(Item::nic, "400Gb/s", 1500), FieldsAre(Item::nic, "", 1000),
                                      FieldsAre(Item::network_switch, "", 30'000), FieldsAre(Item::port, "", 50),
                                      FieldsAre(Item::cable, "200Gb/s", 600.5)),
                          "EUR", 5));
  }
}

TEST(StoredFiles, WhatWasWrittenForNcclReadsBack) {
  const TopologySummary node = summarise(open_topology(v1("nccl-topology.xml"), std::vector<Setting>{{"gpu", "a100"}}));
  EXPECT_EQ(std::tuple(node.ranks, node.nics, node.cpus), std::tuple(2, 8, 2));

  LibraryOptions options{
      .environment = {"NCCL_GRAPH_FILE=" + v1("nccl-graph.xml"), "NCCL_TUNER_CONFIG_FILE=" + v1("nccl-tuner.conf")}};
  load_nccl_files(options);
  const nccl::GraphFile::Graph& tree = options.nccl_files.graphs->graphs.at(nccl::Algorithm::tree);
  EXPECT_EQ(std::pair(tree.speed_inside, tree.speed_outside), std::pair(48_GBps, 24_GBps));
  EXPECT_THAT(tree.channels, ElementsAre(FieldsAre(ElementsAre(0, 1), 0, 0, testing::_)));
  ASSERT_EQ(options.nccl_files.tuner->rules.size(), 4);
  EXPECT_THAT(options.nccl_files.tuner->rules[1],
              FieldsAre(Collective::all_reduce, 1'474'257, 6'256'000,
                        FieldsAre(nccl::Algorithm::ring, nccl::Protocol::ll128, 0), 1, 4, testing::_));
}

TEST(StoredFiles, ANewerVersionIsRefusedWhateverElseItHolds) {
  const auto is_too_new = is_refused_with("version 2 of its format", "newer collsim");
  EXPECT_THAT([] { parse_topology("wormholes: $many\nversion: 2", "t.yaml"); }, is_too_new);
  EXPECT_THAT([] { parse_workload("wormholes: 1\nversion: 2", "w.yaml"); }, is_too_new);
  EXPECT_THAT([] { parse_price_list("wormholes: 1\nversion: 2", "p.yaml"); }, is_too_new);
  EXPECT_THAT([] { parse_price_list("item,price\nversion,2\nwormhole,1", "p.csv"); }, is_too_new);
  EXPECT_THAT(
      [] {
        parse_schedule(R"({"format": "collsim-schedule", "version": 2, "parts": [{"transfers": [{"wormhole": 1}]}]})",
                       "s.json", {});
      },
      is_too_new);
}

}  // namespace
}  // namespace collsim
