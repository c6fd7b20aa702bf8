#include "sim/formats/logs/log_file.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace collsim {
namespace {

using enum Collective;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

LoggedRun only_run(const std::string& text) {
  const std::vector<LoggedRun> runs = parse_log(text, "run.log");
  EXPECT_EQ(runs.size(), 1);
  return runs.front();
}

std::vector<Collective> likely_collectives(const std::string& row) {
  std::vector<Collective> collectives;
  for (const Reading& reading : only_run(row).readings) {
    if (reading.is_likely) collectives.push_back(reading.collective);
  }
  return collectives;
}

void expect_refusal(const std::string& text, const std::string& part) {
  EXPECT_THAT([&] { parse_log(text, "run.log"); }, ThrowsMessage<InputError>(HasSubstr(part)));
}

// 1 GB in 10 ms is 100 GB/s, and on 8 ranks the bus bandwidth is 2 * 7/8 of that.
const std::string all_reduce_row = "1000000000 250000000 float sum -1 10000 100.00 175.00 0 10000 100.00 175.00 0\n";

TEST(LogFile, TakesWhatTheHeaderSays) {
  const LoggedRun run = only_run(
      "$ mpirun -x NCCL_ALGO=Tree ./build/all_reduce_perf -b 1G\n"
      "# nccl-tests version 2.17.1 nccl-headers=22501 nccl-library=22703\n"
      "# nThread 1 nGpus 8 minBytes 8 maxBytes 8 step: 2(factor) graph: 0\n"
      "#  Rank  1 Group  0 Pid 7 on ant device  5 [0x00] NVIDIA A100-SXM4-80GB\n"
      "ant:7:7 [0] NCCL INFO NCCL_BUFFSIZE set by environment to 8388608.\n"
      "ant:7:7 [0] NCCL INFO Using network Socket\n" +
      all_reduce_row);
  EXPECT_EQ(run.version, "2.27.3");
  EXPECT_EQ(run.gpus_per_thread, 8);
  EXPECT_THAT(run.environment, ElementsAre("NCCL_ALGO=Tree", "NCCL_BUFFSIZE=8388608"));
  EXPECT_THAT(run.gpus, ElementsAre(FieldsAre(1, 0, "ant", 5, "NVIDIA A100-SXM4-80GB", 80)));
  EXPECT_THAT(run.signs, ElementsAre(Sign::sockets));
  EXPECT_EQ(run.where.line, 7);
}

TEST(LogFile, TheColumnsGiveTheCollectiveAndTheRanks) {
  EXPECT_THAT(only_run(all_reduce_row).readings, ElementsAre(FieldsAre(all_reduce, 8, 8, true)));
  EXPECT_THAT(only_run("4096 64 float sum -1 4.096 1.00 0.94 0").readings,
              ElementsAre(FieldsAre(reduce_scatter, 16, 16, true)));
  EXPECT_THAT(likely_collectives("4096 64 float none -1 4.096 1.00 0.94 0 4.096 1.00 0.94 N/A"),
              ElementsAre(all_to_all));
  EXPECT_THAT(likely_collectives("4096 64 float 4.096 1.00 0.94 N/A 4.096 1.00 0.94 N/A"),
              ElementsAre(all_gather, all_to_all));
  EXPECT_THAT(likely_collectives("4096 1024 float 0 4.096 1.00 1.00 0e+00"), ElementsAre(broadcast));
  EXPECT_THAT(likely_collectives("4096 1024 float max 3 4.096 1.00 1.00 2e-07"), ElementsAre(reduce));
}

TEST(LogFile, ReadsRowsAsLaunchersAndDebugLinesLeaveThem) {
  for (const char* text : {
           "[1,0]<stdout>:4096 1024 float sum 0[1,0]<stdout>: 12.50 0.33 0.33 0 13.00 0.32 0.32 0\r\n",
           " 3: 4096 1024 float sum 0 12.50 0.33 0.33 0\n",
           "2025-01-01T10:00:00Z \x1b[0m4096\t1024\tfloat\tsum\t0\t1.25e+01\t0.33\t0.33\t0",
           "7f3:1:1 [0] NCCL INFO Bootstrap\n0: 4096 1024 float sum 07f3:1:1 [0] NCCL INFO Channel 00/02 : 0 1 2 3\n"
           "0: 12.50 0.33 0.33 07f3:1:1 [0] NCCL INFO Connected\n0: 13.00 0.32 0.32 0\n",
       }) {
    const LoggedRun run = only_run(text);
    EXPECT_THAT(run.sizes, ElementsAre(4_KiB)) << text;
    EXPECT_THAT(in_microseconds(run.times.front()), DoubleEq(12.5)) << text;
    EXPECT_EQ(run.root, 0) << text;
    EXPECT_FALSE(run.has_wrong_values) << text;
  }
}

TEST(LogFile, SplitsTablesAndTypesAndTakesTheMedianOfRepeats) {
  const std::vector<LoggedRun> runs = parse_log(
      "0 0 float sum 0 5.00 0.00 0.00 0\n8 2 float sum 0 9.00 0.00 0.00 0\n8 4 half sum 0 5.00 0.00 0.00 3\n"
      "8 2 float sum 0 70.00 0.00 0.00 0\n8 2 float sum 0 7.00 0.00 0.00 0\n# Avg bus bandwidth : 0\n" +
          all_reduce_row,
      "run.log");
  ASSERT_EQ(runs.size(), 3);
  EXPECT_THAT(runs[0].times, ElementsAre(1_us * 9));
  EXPECT_EQ(runs[1].datatype, "half");
  EXPECT_TRUE(runs[1].has_wrong_values);
}

TEST(LogFile, ReadsHcclTest) {
  const LoggedRun run = only_run(
      "mpirun -n 16 ./bin/all_gather_test -n 20 -p 8\n"
      "data_size(Bytes): | aveg_time(us): | alg_bandwidth(GB/s): | check_result:\n8192 | 150.5 | 0.05443 | NULL\n");
  EXPECT_EQ(run.library, LibraryName::hccl);
  EXPECT_THAT(run.readings, ElementsAre(testing::Field(&Reading::collective, all_gather)));
  EXPECT_EQ(run.ranks, 16);
  EXPECT_EQ(run.nodes, 2);
  EXPECT_THAT(run.times, ElementsAre(1_us * 150.5));
}

TEST(LogFile, RefusesWhatIsCutShortOrForeign) {
  for (const std::size_t length : {6, 26, 33, 50, 65})
    expect_refusal(all_reduce_row + all_reduce_row.substr(0, length), "run.log:2: this row is cut short");
  expect_refusal("8192 | 150.5 | 0.05443 | success\n16384 | 15", "run.log:2: this row is cut short");
  expect_refusal("ranks: 4\n", "there is no result here");
  expect_refusal("8 2 float sum 0 0.00 0.00 0.00 0\n", "above 0");
}

}  // namespace
}  // namespace collsim
