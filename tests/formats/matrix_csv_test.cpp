#include "sim/formats/matrix_csv.h"

#include <string>

#include "tests/support/matchers.h"

namespace collsim {
namespace {

using testing::ElementsAre;

auto parsing(const std::string& text) {
  return [text] { parse_matrix(text, "m.csv"); };
}

TEST(MatrixCsv, EveryWayToSaveItGivesTheSameSizes) {
  for (const char* text : {
           "0,1024,2\n3,0,4\n5,6,0\n",
           "0;1K;2\r\n3;0,0;4\r\n5;6;0 B",
           "0\t1 KiB\t2\n\n3\t0\t4\n5\t6\t0\n\t\t\n",
           "0.0e+00 1.024e+03 2\n3   0 4\n5 6 0\n",
           ",1024,2\n3,,4\n5,6,\n",
           "-,1024,2\n3,-,4\n5,6,-\n",
           "Dispatch, layer 3\n\nfrom/to,a,b,c\na,0,1024,2\nb,3,0,4\nc,5,6,0\n",
           "sep=;\n;;;\n;a;b;c\n;0;1024;2\n;3;0;4\n;5;6;0\n",
           ",0,1,2\n0,0,1024,2\n1,3,0,4\n2,5,6,0\n",
           "src,8,9,10\n8,0,1024,2\n9,3,0,4\n10,5,6,0\n",
           "0,1,2\n0,1024,2\n3,0,4\n5,6,0\n",
           "1,0,1024,2\n2,3,0,4\n3,5,6,0\n",
           ",0,1,2\ngpu0,0,1024,2\ngpu1,3,0,4\ngpu2,5,6,0\n",
           ",src,a,b,c\n0,a,0,1024,2\n1,b,3,0,4\n2,c,5,6,0\n",
       }) {
    SCOPED_TRACE(text);
    const SizeMatrix matrix = parse_matrix(text, "m.csv");
    EXPECT_EQ(matrix.ranks, 3);
    EXPECT_THAT(matrix.sizes, ElementsAre(0_B, 1_KiB, 2_B, 3_B, 0_B, 4_B, 5_B, 6_B, 0_B));
  }
}

TEST(MatrixCsv, SizesThatCountUpAreNotLabels) {
  EXPECT_THAT(parse_matrix("0,1,2\n1,2,3\n2,3,4\n", "m.csv").sizes,
              ElementsAre(0_B, 1_B, 2_B, 1_B, 2_B, 3_B, 2_B, 3_B, 4_B));
}

TEST(MatrixCsv, RefusesWhatIsNotClear) {
  EXPECT_THAT(parsing(""), is_refused_with("m.csv", "no sizes"));
  EXPECT_THAT(parsing("0,0\n0,0\n"), is_refused_with("every size"));
  EXPECT_THAT(parsing("0,7,9\n5,0,3\n"), is_refused_with("m.csv:1", "square", "2 rows and 3 columns"));
  EXPECT_THAT(parsing("0,7,9\n5,0\n1,1,0\n"), is_refused_with("m.csv:2", "size 3 of 3 is missing"));
  EXPECT_THAT(parsing("0,7,a\n5,0,b\n"), is_refused_with("m.csv:2", "'b' is not a size"));
  EXPECT_THAT(parsing("0,7\n-5,0\n"), is_refused_with("m.csv:2", "negative"));
  EXPECT_THAT(parsing("0,7\n5,0lots\n"), is_refused_with("m.csv:2", "unit"));
  EXPECT_THAT(parsing("0;1,024\n5;0\n"), is_refused_with("m.csv:1", "ambiguous"));
  EXPECT_THAT(parsing(",a,b\nb,0,7\na,5,0\n"), is_refused_with("m.csv:2", "'b'", "same order"));
  EXPECT_THAT(parsing("1" + std::string(5000, ',') + "1\n"), is_refused_with("limit of 4096 ranks"));
}

TEST(MatrixCsv, TheFirstRowsShowThatItIsTooLarge) {
  const auto two_rows = [](const std::string& first_label, const std::string& second_label, int ranks) {
    std::string sizes;
    for (int rank = 0; rank < ranks; ++rank) sizes += ",7";
    return parsing(first_label + sizes + ",\n" + second_label + sizes + ",\n");
  };
  for (const auto& [first, second] : {std::pair{"", ""}, {"0", "1"}, {"a", "b"}, {"0,a", "1,b"}}) {
    EXPECT_THAT(two_rows(first, second, 4097), is_refused_with("m.csv:2", "limit of 4096 ranks"));
    EXPECT_THAT(two_rows(first, second, 4096), is_refused_with("square"));
  }
}

}  // namespace
}  // namespace collsim
