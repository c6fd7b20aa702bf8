#include "sim/core/names.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "sim/core/spelling.h"

namespace collsim {
namespace {

constexpr std::size_t most_choices_listed = 40;

int plain(unsigned char letter) { return letter == '_' || letter == ' ' ? '-' : std::tolower(letter); }

}  // namespace

bool same_name(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, {}, plain, plain); }

void refuse_unknown(std::string_view what, std::string_view given, std::span<const std::string_view> choices,
                    const Location& where) {
  if (choices.empty()) throw InputError{where, fmt::format("unknown {} '{}'; there is none to choose", what, given)};
  const auto listed = choices.first(std::min(choices.size(), most_choices_listed));
  const std::size_t unlisted = choices.size() - listed.size();
  throw InputError{
      where, fmt::format("unknown {} '{}'; choose one of: {}{}{}", what, given, fmt::join(listed, ", "),
                         unlisted > 0 ? fmt::format(" and {} more", unlisted) : "", did_you_mean(given, choices))};
}

}  // namespace collsim
