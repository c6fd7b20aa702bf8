#include "sim/report/page/takes.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string>

namespace collsim {
namespace {

constexpr std::int64_t most_transfers_watched = 4'000;
constexpr std::size_t side_by_side = 2;

using Results = std::vector<const Json*>;

/// Largest first.
std::map<double, Results, std::greater<>> by_size(const Json& answer) {
  std::map<double, Results, std::greater<>> sizes;
  std::set<std::string> winners;
  for (const Json& result : answer.at(answer.contains("healthy") ? "healthy" : "results")) {
    if (!result.contains("transfers") || result.contains("trace")) return {};
    Results& results = sizes[result.at("bytes").get<double>()];
    const auto is_same = [&](const Json* known) { return known->at("algorithm") == result.at("algorithm"); };
    if (std::ranges::none_of(results, is_same)) results.push_back(&result);
    if (result.value("winner", false)) winners.insert(result.at("algorithm").get<std::string>());
  }
  for (auto& [size, results] : sizes) {
    std::ranges::stable_sort(results, {}, [&](const Json* result) {
      return std::pair{!winners.contains(result->at("algorithm").get<std::string>()),
                       result->at("time_us").get<double>()};
    });
  }
  return sizes;
}

bool is_short(const Json* result) { return result->at("transfers").get<std::int64_t>() <= most_transfers_watched; }

Take take_of(const Json* result) {
  return {result->at("algorithm").get<std::string>(), Bytes{result->at("bytes").get<double>()}};
}

}  // namespace

std::vector<Take> largest_takes(const Json& answer) {
  const auto sizes = by_size(answer);
  if (sizes.empty()) return {};
  std::vector<Take> takes(sizes.begin()->second.size());
  std::ranges::transform(sizes.begin()->second, takes.begin(), take_of);
  return takes;
}

std::vector<Take> takes_to_watch(const Json& answer) {
  const auto sizes = by_size(answer);
  if (sizes.empty()) return {};
  const auto short_enough = std::ranges::find_if(sizes, [](const auto& entry) {
    return std::ranges::all_of(std::span{entry.second}.first(std::min(side_by_side, entry.second.size())), is_short);
  });
  std::vector<Take> takes;
  for (const Json* result : (short_enough != sizes.end() ? short_enough : sizes.begin())->second) {
    if (takes.size() < side_by_side || is_short(result)) takes.push_back(take_of(result));
  }
  return takes;
}

}  // namespace collsim
