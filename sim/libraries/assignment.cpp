#include "sim/libraries/assignment.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/trim.hpp>

namespace collsim {
namespace {

Location place_of(const std::string& text) { return {"--env " + text}; }

}  // namespace

std::optional<Assignment> split_assignment(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) return std::nullopt;
  return Assignment{boost::to_upper_copy(unpadded(text.substr(0, equals))), unpadded(text.substr(equals + 1)),
                    place_of(text)};
}

Assignment parse_assignment(const std::string& text, const std::string& example) {
  if (const std::optional<Assignment> assignment = split_assignment(text)) return *assignment;
  throw InputError{place_of(text), "write NAME=VALUE, such as " + example};
}

std::string unpadded(const std::string& text) { return boost::trim_copy_if(text, boost::is_any_of(" \t\r\n\"'")); }

}  // namespace collsim
