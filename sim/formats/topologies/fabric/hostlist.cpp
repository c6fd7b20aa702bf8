#include "sim/formats/topologies/fabric/hostlist.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <fmt/core.h>

#include "sim/core/quantity_text.h"
#include "sim/formats/text.h"
#include "sim/topology/size_limits.h"

namespace collsim::importing {
namespace {

constexpr std::int64_t largest_number = std::int64_t{1} << 53;
constexpr std::size_t longest_name = 255;

void check_size(std::size_t names, const Location& where) {
  if (names > most_ranks)
    throw InputError{where, fmt::format("the list has more names than the limit of {}", most_ranks)};
}

void check_length(std::size_t letters, const Location& where) {
  if (letters > longest_name)
    throw InputError{where, fmt::format("a name is longer than the limit of {}", longest_name)};
}

/// What stands between two brackets.
std::vector<std::string> expand_ranges(std::string_view ranges, const Location& where) {
  std::vector<std::string> numbers;
  for (const std::string_view range : words_of(ranges, ",")) {
    const std::size_t dash = range.find('-');
    const std::string_view low = range.substr(0, dash);
    check_length(low.size(), where);
    const std::int64_t first = parse_integer(low, 0, largest_number, "the start of a range", where);
    const std::int64_t last =
        dash == std::string_view::npos
            ? first
            : parse_integer(range.substr(dash + 1), first, largest_number, "the end of a range", where);
    check_size(numbers.size() + (last - first + 1), where);
    for (std::int64_t number = first; number <= last; ++number)
      numbers.push_back(fmt::format("{:0{}}", number, low.size()));
  }
  if (numbers.empty()) throw InputError{where, "a list has empty brackets; write a range like n[1-8]"};
  return numbers;
}

std::vector<std::string> each_with_each(const std::vector<std::string>& starts, const std::vector<std::string>& ends,
                                        const Location& where) {
  check_size(starts.size() * ends.size(), where);
  check_length(starts.back().size() + ends.back().size(), where);
  std::vector<std::string> names;
  for (const std::string& start : starts) {
    for (const std::string& end : ends) names.push_back(start + end);
  }
  return names;
}

/// Takes one name, with its brackets, off the front of `list`.
std::vector<std::string> expand_name(std::string_view& list, const Location& where) {
  std::vector<std::string> names{""};
  while (!list.empty() && !list.starts_with(',')) {
    const bool is_range = list.starts_with('[');
    const std::size_t end = list.find_first_of(is_range ? "[]" : "[],", is_range ? 1 : 0);
    if (is_range != (end != std::string_view::npos && list[end] == ']')) {
      throw InputError{where, fmt::format("the brackets in '{:.40}' don't match; is the line cut short?", list)};
    }
    names = each_with_each(
        names, is_range ? expand_ranges(list.substr(1, end - 1), where) : std::vector{std::string{list.substr(0, end)}},
        where);
    list.remove_prefix(is_range ? end + 1 : std::min(end, list.size()));
  }
  return names;
}

}  // namespace

std::vector<std::string> expand_hostlist(std::string_view list, const Location& where) {
  std::vector<std::string> all;
  while (!list.empty()) {
    if (list.starts_with(',')) {
      list.remove_prefix(1);
      continue;
    }
    for (std::string& name : expand_name(list, where)) all.push_back(std::move(name));
    check_size(all.size(), where);
  }
  return all;
}

}  // namespace collsim::importing
