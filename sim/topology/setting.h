// A value that the user gives a parameter or a constant.
#pragma once

#include <string>

namespace collsim {

/// One `--set key=value`. Of two with the same key, the later wins.
struct Setting {
  std::string key;
  std::string value;
};

}  // namespace collsim
