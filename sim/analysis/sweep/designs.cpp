#include "sim/analysis/sweep/designs.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/formats/csv_rows.h"

namespace collsim {
namespace {

std::vector<std::string> split_values(std::string_view text) {
  std::vector<std::string> values(1);
  int open_brackets = 0;
  for (const char letter : text) {
    if (letter == '[') ++open_brackets;
    if (letter == ']') --open_brackets;
    if (letter == ',' && open_brackets <= 0) {
      values.emplace_back();
    } else {
      values.back() += letter;
    }
  }
  for (std::string& value : values) value = std::string{trimmed(value)};
  std::erase(values, "");
  return values;
}

}  // namespace

Variation parse_variation(std::string_view text, const Location& where) {
  const std::size_t equals = text.find('=');
  Variation variation{std::string{trimmed(text.substr(0, equals))}};
  if (equals != std::string_view::npos) variation.values = split_values(text.substr(equals + 1));
  if (variation.key.empty() || variation.values.empty())
    throw InputError{where, fmt::format("'{}' is not KEY=A,B,C; write it like nodes=4,8,16", text)};
  return variation;
}

Designs::Designs(std::vector<Variation> variations) : variations_{std::move(variations)} {
  double count = 1;
  for (const Variation& variation : variations_) {
    if (std::ranges::count_if(variations_,
                              [&](const Variation& other) { return same_name(other.key, variation.key); }) > 1)
      throw InputError{{"--vary"}, fmt::format("'{}' is varied twice; list all its values at once", variation.key)};
    count *= static_cast<double>(variation.values.size());
  }
  if (count > static_cast<double>(most_designs)) {
    throw InputError{
        {"--vary"},
        fmt::format("these values make {:.0f} designs, and the limit is {}; vary fewer", count, most_designs)};
  }
  size_ = static_cast<std::size_t>(count);
}

Design Designs::operator[](std::size_t index) const {
  Design design;
  std::size_t stride = size_;
  for (const auto& [key, values] : variations_) {
    stride /= values.size();
    design.push_back({key, values[index / stride % values.size()]});
  }
  return design;
}

}  // namespace collsim
