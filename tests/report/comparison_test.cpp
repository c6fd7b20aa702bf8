#include "sim/report/comparison.h"

#include <string>

#include <gmock/gmock.h>

#include "tests/support/graphs.h"

namespace collsim {
namespace {

Result result_of(const std::string& algorithm, Bytes size, Duration time) {
  return {.collective = "all-reduce",
          .algorithm = algorithm,
          .ranks = 2,
          .size = size,
          .time = time,
          .algorithm_bandwidth = size / time};
}

TEST(ComparisonReport, SaysWhoWinsWhere) {
  const Comparison comparison{
      .by_size = {{result_of("ring", 1_GiB, 2_ms), result_of("double-binary-tree", 1_GiB, 3_ms)},
                  {result_of("ring", 1_KiB, 30_us), result_of("double-binary-tree", 1_KiB, 10_us)},
                  {result_of("ring", 1_MiB, 50_us), result_of("double-binary-tree", 1_MiB, 40_us)}},
      .left_out = {{"nvls", "no switch can sum"}}};
  // The ring's score is (536.87 + 0.03 + 20.97) / 3, and the tree's (357.91 + 0.10 + 26.21) / 3.
  EXPECT_EQ(report_comparison(star(2, 50_GBps, 1_us), comparison, true, Format::table),
            "# all-reduce on star: 2 ranks, library ideal, destination routing, 1 channel\n"
            "# time in us; * marks the fastest\n"
            "\n"
            "       double-binary-\n"
            " size            tree    ring\n"
            "1 GiB            3000    2000*\n"
            "1 KiB           10.00*  30.00\n"
            "1 MiB           40.00*  50.00\n"
            "\n"
            "double-binary-tree wins from 1 KiB to 1 MiB, by up to 3.00x.\n"
            "ring wins at 1 GiB, by 1.50x.\n"
            "\n"
            "nvls is left out: no switch can sum.\n"
            "\n"
            "Score, the mean algbw over these sizes:\n"
            "  1.  ring                185.96 GB/s\n"
            "  2.  double-binary-tree  128.08 GB/s\n");
}

}  // namespace
}  // namespace collsim
