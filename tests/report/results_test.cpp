#include "sim/report/results.h"

#include <array>
#include <string>

#include <gmock/gmock.h>

namespace collsim {
namespace {

using testing::HasSubstr;

Topology pair_named(const std::string& name) {
  return {.name = name, .rank_count = 2, .devices = {{"0"}, {"1"}}, .links = {{0, 1, 50_GBps, 1_us}}};
}

Result ring_result() {
  return {.collective = "all-reduce",
          .algorithm = "ring",
          .ranks = 2,
          .size = 8_GiB,
          .time = Duration{0.25},
          .algorithm_bandwidth = 1_GBps / 4,
          .bus_bandwidth = 3_GBps,
          .bound = Duration{0.125},
          .transfers = 4};
}

std::string report(const Result& result, Format format, const Topology& topology = pair_named("pair")) {
  return report_results(topology, std::array{result}, format);
}

TEST(ResultsReport, TableReadsLikeNcclTests) {
  EXPECT_EQ(report(ring_result(), Format::table),
            "# all-reduce on pair: 2 ranks, library ideal, destination routing, 1 channel\n"
            "#\n"
            "#        size   algorithm        time       algbw       busbw    of bound\n"
            "#         (B)                    (us)      (GB/s)      (GB/s)         (%)\n"
            "   8589934592        ring   250000.00        0.25        3.00        50.0\n");
}

TEST(ResultsReport, TableSaysWhatIsBroken) {
  Topology topology = pair_named("pair");
  topology.links.front().health = 0.5;
  EXPECT_THAT(report(ring_result(), Format::table, topology), HasSubstr("# degraded: 0:1=0.5\n"));
}

TEST(ResultsReport, NamesTheShortcuts) {
  Result result = ring_result();
  result.shortcuts = {"fold", "extrapolation"};
  EXPECT_THAT(report(result, Format::table), HasSubstr("\n# shortcuts: extrapolation, fold;"));
  EXPECT_THAT(report(result, Format::csv), testing::EndsWith(",fold extrapolation,ideal\n"));
}

TEST(ResultsReport, CsvHasEveryField) {
  EXPECT_EQ(report(ring_result(), Format::csv),
            "collective,bytes,algorithm,channels,time_us,algbw_GBps,busbw_GBps,bound_us,transfers,ranks,groups,chunks,"
            "shortcuts,library\n"
            "all-reduce,8589934592,ring,1,250000.0,0.25,3.0,125000.0,4,2,1,1,,ideal\n");
}

TEST(ResultsReport, CsvKeepsTextAsText) {
  Result result = ring_result();
  result.algorithm = "=sum(1,\"2\")";
  EXPECT_THAT(report(result, Format::csv), HasSubstr(",\"'=sum(1,\"\"2\"\")\","));
}

TEST(ResultsReport, JsonKeepsFullPrecision) {
  Result result = ring_result();
  result.algorithm_bandwidth = 1_GBps * 0.123456789012345;
  EXPECT_THAT(report(result, Format::json), HasSubstr("\"algbw_GBps\": 0.123456789012345"));
}

TEST(ResultsReport, JsonTakesANameThatIsNotUtf8) {
  EXPECT_THAT(report(ring_result(), Format::json, pair_named("caf\xE9!")), HasSubstr("caf\uFFFD!"));
}

}  // namespace
}  // namespace collsim
