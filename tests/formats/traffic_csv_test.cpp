#include "sim/formats/traffic_csv.h"

#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "sim/core/plain_text.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using testing::ElementsAre;

/// Only the devices matter to the reader. Rank 3 is cut.
Topology machine() {
  return {.rank_count = 4,
          .devices = {{"node0/gpu0"},
                      {"node0/gpu1"},
                      {"node1/gpu0"},
                      {.name = "node1/gpu1", .cut = true},
                      {"hub", DeviceKind::network_switch}}};
}

/// Each flow as "from>to size after...".
std::vector<std::string> flows_in(const std::string& text) {
  std::vector<std::string> flows;
  for (const TrafficFlow& flow : parse_traffic(plain_text(text), "t.csv", machine())) {
    flows.push_back(fmt::format("{}>{} {} [{}]", flow.from, flow.to, flow.size.value(), fmt::join(flow.after, " ")));
  }
  return flows;
}

auto reading(const std::string& text) {
  return [text] { flows_in(text); };
}

const std::string header = "id,src,dst,bytes,after\n";

TEST(TrafficCsv, TakesRanksByNumberOrNameAndIdsOfAnyText) {
  EXPECT_THAT(flows_in(header + "first,0,node1/gpu0,1KiB,\"x,y\" \n"
                                "\"x,y\",NODE0/GPU1,0,7,\n"
                                "two words,2,1,1.5M,\"x,y  first first\"\n"
                                "last,2,1,1,two words\n"),
              ElementsAre("0>2 1024 [1]", "1>0 7 []", "2>1 1572864 [0 1]", "2>1 1 [2]"));
}

TEST(TrafficCsv, NeedsNoAfterColumn) { EXPECT_THAT(flows_in("id,src,dst,bytes\n1,0,1,5\n"), ElementsAre("0>1 5 []")); }

TEST(TrafficCsv, ReadsTheSameFlowsHoweverTheSheetWasSaved) {
  for (const char* text : {
           "id,src,dst,bytes,after\n1,0,1,1000000,\n2,1,2,500,1\n",
           "id,src,dst,bytes,after\n1,0,1,1000000\n2,1,2,500,1",
           "\xEF\xBB\xBFid,src,dst,bytes,after\r\n1,0,1,1000000,\r\n2,1,2,500,1\r\n",
           "id,src,dst,bytes,after\r1,0,1,1000000,\r2,1,2,500,1\r",
           "sep=;\nid;src;dst;bytes;after\n1;0;1;1.000.000;\n2;1;2;500,0;1\n",
           "id\tsrc\tdst\tbytes\tafter\n1\t0E+00\t1E+00\t1E+06\t\n2\t1\t2\t500\t1\n",
           "After\tID\tDST\tSrc\tBytes\n\t1\t1\t0\t1\u00A0000\u202F000\n1\t2\t2\t1\t500\n",
           "\"Our 5\" rack, bytes\n,,,,,,\n\nid,src,dst,bytes,after,,\n\n1,0,1,1000000,,,\n,,,,,,\n2,1,2,500,1,,\n\n",
           "id, src, dst, bytes, after\n1, 0, 1, \"1,000,000\", \n2, 1, 2, 500, 1\n",
           ",id,src,dst,bytes,after\n0,1,0.0,1.0,1000000.0,\n1,2,1.0,2.0,500.0,1.0\n",
           "id,src,note,dst,bytes,after\n1,0,\"two\nlines\",1,1000000,\n2,1,,2,500,1\n",
       }) {
    EXPECT_THAT(flows_in(text), ElementsAre("0>1 1000000 []", "1>2 500 [0]")) << text;
  }
}

TEST(TrafficCsv, RefusesSizesThatCouldMeanTwoThings) {
  for (const std::string size : {"1.000", "\"1,024\"", "\"1,024 KiB\""}) {
    EXPECT_THAT(reading(fmt::format("{}a,0,1,{},\n", header, size)), is_refused_with("t.csv:2:", "ambiguous"));
  }
  EXPECT_THAT(reading(header + "a,0,1,1,000,000,\n"), is_refused_with("t.csv:2:", "past the last column"));
  EXPECT_THAT(flows_in(header + "a,0,1,1.125K,\n"), ElementsAre("0>1 1152 []"));
}

TEST(TrafficCsv, RefusesABadRowWithItsLineAndCause) {
  const std::string above = "Title\r\n" + header + "\r\n\"two\nlines\",0,1,1,\r\n\r\n";
  for (const auto& [row, cause] : std::vector<std::pair<std::string, std::string>>{
           {"b,0,9,1,", "'9'"},
           {"b,hub,1,1,", "'hub'"},
           {"b,0,3,1,", "dst '3' is cut"},
           {"b,1,node0/gpu1,1,", "both rank 1"},
           {"b,0,1,0,", "zero"},
           {"b,0,1,-4,", "negative"},
           {"b,0,1,,", "no 'bytes'"},
           {"b,0", "no 'dst'"},
           {"b,0,1,1,c", "unknown id 'c'"},
           {"\"two\nlines\",0,1,1,", "already used on line 4"},
           {"b,0,1,1,\"\nc,0,1,1,", "never closed"},
       }) {
    EXPECT_THAT(reading(above + row), is_refused_with("t.csv:7:", cause)) << row;
  }
}

TEST(TrafficCsv, RefusesABadHeader) {
  EXPECT_THAT(reading(""), is_refused_with("t.csv:1:", "id,src,dst,bytes,after"));
  EXPECT_THAT(reading("a,0,1,5,\n"), is_refused_with("no header"));
  EXPECT_THAT(reading("id,src,dst\n"), is_refused_with("t.csv:1:", "'bytes' is missing"));
  EXPECT_THAT(reading("\nid,src,dst,bytes,afer\n"), is_refused_with("t.csv:2:", "unknown column 'afer'", "after"));
  EXPECT_THAT(reading("id,src,dst,bytes,SRC\n"), is_refused_with("'SRC' is repeated"));
  EXPECT_THAT(reading(header + ",,,,\n"), is_refused_with("t.csv", "no rows"));
}

TEST(TrafficCsv, NamesOnlyTheFlowsOfACircle) {
  EXPECT_THAT(reading(header + "tail,0,1,1,b\nb,0,1,1,free c\nc,0,1,1,b\nfree,0,1,1,\n"),
              is_refused_with("t.csv:3:", "circle: 'b' (line 3) after 'c' (line 4) after 'b'"));
  EXPECT_THAT(reading(header + "a,0,1,1,a\n"), is_refused_with("circle: 'a' (line 2) after 'a'"));
}

TEST(TrafficCsv, FollowsALongChainOfWaitsForLaterRows) {
  constexpr int length = 200'000;
  std::string text = header;
  for (int row = 0; row < length; ++row) text += fmt::format("{},0,1,1,{}\n", row, (row + 1) % length);
  EXPECT_THAT(reading(text), is_refused_with("circle", fmt::format("{} more", length - 8)));
}

TEST(TrafficCsv, RefusesTooManyLines) {
  EXPECT_THAT(reading(header + std::string(most_traffic_lines, '\n')), is_refused_with("over the limit"));
}

}  // namespace
}  // namespace collsim
