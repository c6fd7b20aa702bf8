#include "sim/core/quantity_text.h"

#include "sim/core/random.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

const Location here{"cluster.yaml", 12, 9};

static_assert(1'000'000_B / 400_Gbps == 20_us);

TEST(ParseSize, IsBinaryInAnyLetterCase) {
  for (const char* text : {"1024", "1K", "1k", "1KB", "1kb", "1KiB", "1 KIB", " 1024 B ", "1.024e3", "1024.0"}) {
    EXPECT_EQ(parse_size(text, here), 1024_B) << text;
  }
  EXPECT_EQ(parse_size("1.5G", here), 1536_MiB);
}

TEST(ParseSize, RefusesWhatIsNoSize) {
  EXPECT_THAT([] { parse_size("0", here); }, is_refused_with("cluster.yaml:12:9: ", "zero"));
  EXPECT_THAT([] { parse_size("-1M", here); }, is_refused_with("negative"));
  EXPECT_THAT([] { parse_size("nan", here); }, is_refused_with("finite"));
  EXPECT_THAT([] { parse_size("1e999", here); }, is_refused_with("finite"));
  EXPECT_THAT([] { parse_size("1.234", here); }, is_refused_with("whole number"));
  EXPECT_THAT([] { parse_size("1,234", here); }, is_refused_with("comma"));
  EXPECT_THAT([] { parse_size("3 apples", here); }, is_refused_with("unknown unit", "KiB"));
  EXPECT_THAT([] { parse_size("2P", here); }, is_refused_with("limit of 1 PiB"));
}

TEST(ParseRate, TellsBytesFromBits) {
  for (const char* text : {"50GB/s", "50 GBps", "400Gb/s", "400Gbps", "400gbps", "400 Gbit/s", "0.05TB/s"}) {
    EXPECT_EQ(parse_rate(text, here), 50_GBps) << text;
  }
  EXPECT_THAT([] { parse_rate("400gb/s", here); }, is_refused_with("ambiguous"));
  EXPECT_THAT([] { parse_rate("400", here); }, is_refused_with("no unit"));
  EXPECT_THAT([] { parse_rate("0GB/s", here); }, is_refused_with("zero"));
}

TEST(ParseTime, NeedsAUnitUnlessZero) {
  for (const char* text : {"2us", "2 µs", "2μs", "2000ns", "0.002ms", "2e-6s", "2US"}) {
    EXPECT_THAT(parse_time(text, here), IsCloseTo(2_us)) << text;
  }
  EXPECT_EQ(parse_time("0", here), 0_us);
  EXPECT_THAT([] { parse_time("2", here); }, is_refused_with("no unit", "ns, us, ms, s"));
}

TEST(ParseInteger, StatesItsRange) {
  EXPECT_EQ(parse_integer("8", 1, 8, "nodes", here), 8);
  EXPECT_THAT([] { parse_integer("0", 1, 8, "nodes", here); }, is_refused_with("nodes is 0", "from 1 to 8"));
  EXPECT_THAT([] { parse_integer("1.5", 1, 8, "nodes", here); }, is_refused_with("whole number"));
}

TEST(ExactText, ParsesBackToTheSameQuantity) {
  Random random{1};
  for (int trial = 0; trial < 1000; ++trial) {
    const Bandwidth rate = 900_GBps * random.fraction();
    const Duration time = 5_ms * random.fraction();
    const Bytes size = 1_B * random.between(1, 1 << 30);
    EXPECT_EQ(parse_rate(exact_text(rate), here), rate);
    EXPECT_EQ(parse_time(exact_text(time), here), time);
    EXPECT_EQ(parse_size(exact_text(size), here), size);
  }
  EXPECT_EQ(exact_text(700_ns), "0.7us");
  EXPECT_EQ(exact_text(400_Gbps), "50GB/s");
  EXPECT_EQ(exact_text(1536_MiB), "1536MiB");
}

TEST(Readable, PicksTheUnitThatSuits) {
  EXPECT_EQ(readable(1536_KiB), "1.5 MiB");
  EXPECT_EQ(readable(1234567_ns), "1.235 ms");
  EXPECT_EQ(readable(400_Gbps), "50 GB/s");
}

}  // namespace
}  // namespace collsim
