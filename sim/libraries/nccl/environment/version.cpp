#include "sim/libraries/nccl/environment/version.h"

#include <charconv>

#include <fmt/core.h>

namespace collsim::nccl {
namespace {

/// The first with trees.
constexpr int oldest = 4;

int first_release_with(Algorithm algorithm) {
  switch (algorithm) {
    case Algorithm::nvls: return 17;
    case Algorithm::nvls_tree: return 18;
    case Algorithm::pat: return 23;
    default: return oldest;
  }
}

}  // namespace

bool Version::has(Algorithm algorithm) const { return minor >= first_release_with(algorithm); }

Version parse_version(std::string_view text, const Location& where) {
  const std::string_view number = text.substr(text.starts_with('v') ? 1 : 0);
  Version version{.minor = 0};
  if (number.starts_with("2.")) {
    const char* const end = number.data() + number.size();
    const char* const rest = std::from_chars(number.data() + 2, end, version.minor).ptr;
    if (version.minor >= oldest && (rest == end || *rest == '.')) return version;
  }
  throw InputError{where,
                   fmt::format("'{}' is no version of NCCL that the model knows; give one from 2.{} to 2.{}, such "
                               "as 2.18 or 2.18.3",
                               text, oldest, Version::newest)};
}

Version version_asked_for(std::string_view option) {
  return option.empty() ? Version{} : parse_version(option, {"--library-version"});
}

std::string to_string(Version version) { return fmt::format("2.{}", version.minor); }

}  // namespace collsim::nccl
