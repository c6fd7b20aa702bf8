#include "sim/topology/findings.h"

#include <fmt/core.h>

namespace collsim {

std::string describe(const Gap& gap) {
  return gap.setting.empty() ? gap.what : fmt::format("--set {} ({})", gap.setting, gap.what);
}

std::string describe(const std::vector<Gap>& gaps) {
  std::string text;
  for (const Gap& gap : gaps) text += (text.empty() ? "" : "; ") + describe(gap);
  return text;
}

}  // namespace collsim
