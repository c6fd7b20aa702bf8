// Gives each parser the inputs in its folder: those that fuzzing starts from, and those that once showed a fault.
#include <filesystem>
#include <fstream>
#include <iterator>

#include <gtest/gtest.h>

#include "fuzz/parsers.h"

namespace collsim::fuzz {
namespace {

TEST(FuzzInputs, AreAcceptedOrRefusedAsTheirNamesSay) {
  for (const Parser& parser : parsers()) {
    for (const auto& entry : std::filesystem::directory_iterator{std::filesystem::path{INPUTS} / parser.name}) {
      SCOPED_TRACE(entry.path());
      std::ifstream file{entry.path(), std::ios::binary};
      const std::string bytes{std::istreambuf_iterator{file}, {}};
      EXPECT_EQ(accepts(parser, bytes), !entry.path().filename().string().starts_with("refused-"));
    }
  }
}

}  // namespace
}  // namespace collsim::fuzz
