// libFuzzer's way in. The variable PARSER says which parser gets the inputs.
#include <cstdint>
#include <cstdlib>

#include <spdlog/spdlog.h>

#include "fuzz/parsers.h"
#include "sim/core/names.h"

namespace {

const collsim::fuzz::Parser& chosen_parser() {
  spdlog::set_level(spdlog::level::off);
  const char* name = std::getenv("PARSER");
  return collsim::row_named(collsim::fuzz::parsers(), name != nullptr ? name : "", "parser", {"PARSER"});
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const collsim::fuzz::Parser& parser = chosen_parser();
  collsim::fuzz::accepts(parser, {data, data + size});
  return 0;
}
