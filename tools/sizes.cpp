#include "tools/sizes.h"

#include <algorithm>
#include <sstream>
#include <string>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"

namespace collsim {
namespace {

constexpr std::size_t most_sizes_in_sweep = 10'000;
constexpr int largest_factor = 1 << 30;

constexpr Option size_option{"size", "S[,S...]", "the whole buffer of one rank, such as 4096, 64K or 1GiB", 0, true};
constexpr Option begin_option{"minbytes", "SIZE", "where a sweep begins (default: 1K)", 'b'};
constexpr Option end_option{"maxbytes", "SIZE", "where it ends (default: 1G)", 'e'};
constexpr Option factor_option{"stepfactor", "N", "multiply by N at each step (default: 2)", 'f'};
constexpr Option increment_option{"stepbytes", "SIZE", "add SIZE at each step, in place of multiplying", 'i'};

std::optional<Bytes> size_given(const Arguments& arguments, const Option& option) {
  const std::optional<Value> value = arguments.one(option);
  return value ? std::optional{parse_size(value->text, value->where)} : std::nullopt;
}

std::vector<Bytes> swept_sizes(const Arguments& arguments) {
  const std::optional<Bytes> given_end = size_given(arguments, end_option);
  const Bytes begin = size_given(arguments, begin_option).value_or(std::min(1_KiB, given_end.value_or(1_KiB)));
  const Bytes end = given_end.value_or(std::max(1_GiB, begin));
  if (begin > end) throw InputError{fmt::format("-b {} is larger than -e {}", exact_text(begin), exact_text(end))};

  const std::optional<Bytes> increment = size_given(arguments, increment_option);
  double factor = 2;
  if (const std::optional<Value> value = arguments.one(factor_option)) {
    if (increment) throw InputError{"-f and -i both set the step of the sweep; give one of them"};
    factor = static_cast<double>(parse_integer(value->text, 2, largest_factor, "the factor", value->where));
  }

  std::vector<Bytes> sizes;
  for (Bytes size = begin; size <= end; size = increment ? size + *increment : size * factor) {
    if (sizes.size() == most_sizes_in_sweep) {
      throw InputError{fmt::format("the sweep has over {} sizes; raise -i, or use -f", most_sizes_in_sweep)};
    }
    sizes.push_back(size);
  }
  return sizes;
}

}  // namespace

OptionGroup size_options() {
  return {"Sizes (binary: 1K is 1024 bytes)", {size_option, begin_option, end_option, factor_option, increment_option}};
}

std::vector<Bytes> read_sizes(const Arguments& arguments) {
  for (const Option& option : {begin_option, end_option, factor_option, increment_option}) {
    if (!arguments.has(option)) continue;
    if (!arguments.has(size_option)) return swept_sizes(arguments);
    throw InputError{fmt::format("--size lists sizes and -{} sweeps them; give one of them", option.letter)};
  }
  return listed_sizes(arguments.all(size_option));
}

std::vector<Bytes> default_sweep() { return swept_sizes({}); }

std::vector<Bytes> listed_sizes(const std::vector<Value>& lists) {
  std::vector<Bytes> sizes;
  for (const Value& list : lists) {
    std::istringstream items{list.text + ','};
    for (std::string item; std::getline(items, item, ',');) {
      if (item != list.text && item.size() == 3 && item.starts_with('0') && !item.starts_with("0.")) {
        throw InputError{list.where, fmt::format("in '{}', commas separate sizes and can't mark thousands", list.text)};
      }
      sizes.push_back(parse_size(item, list.where));
    }
  }
  return sizes;
}

}  // namespace collsim
