#include "sim/report/page/takes.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>

namespace collsim {
namespace {

constexpr std::int64_t most_transfers_watched = 4'000;
constexpr std::size_t side_by_side = 2;

using Results = std::vector<const Json*>;

/// Those that ran on the topology that the page shows.
Results results_shown(const Json& answer) {
  const Json& all = answer.at(answer.contains("healthy") ? "healthy" : "results");
  Results results;
  const auto keep_like = [&](const Json& leader, const char* key) {
    std::erase_if(results, [&](const Json* result) { return result->at(key) != leader.at(key); });
  };
  for (const Json& result : all) results.push_back(&result);
  if (const std::optional<std::size_t> leader = leading_result(answer)) keep_like(all[*leader], "design");
  if (!all.empty() && all.front().contains("log"))
    keep_like(*std::ranges::max(results, {}, [](const Json* one) { return one->at("nodes").get<int>(); }), "log");
  return results;
}

/// Largest first.
std::map<double, Results, std::greater<>> by_size(const Json& answer) {
  std::map<double, Results, std::greater<>> sizes;
  std::set<std::string> winners;
  for (const Json* shown : results_shown(answer)) {
    const Json& result = *shown;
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

std::optional<std::size_t> leading_result(const Json& answer) {
  if (!answer.contains("designs")) return std::nullopt;
  const Json& results = answer.at("results");
  const auto topic_of = [](const Json& result) { return result.value("job", result.value("collective", "")); };
  const auto merit_of = [](const Json& result) {
    // Off the front, a design may still be the fastest, by too little to be worth its price.
    const bool is_beaten = !result.value("cost", Json{}).is_null() && result.at("pareto") == false;
    return std::tuple{result.value("bytes", 0.0), result.contains("cheapest") && result.at("cheapest") == true,
                      !is_beaten, result.value("tokens_per_s", -result.value("time_us", 0.0))};
  };
  std::optional<std::size_t> leader;
  for (std::size_t place = 0; place < results.size(); ++place) {
    const Json& result = results[place];
    if (!result.at("error").is_null()) continue;
    if (!leader || (topic_of(result) == topic_of(results[*leader]) && merit_of(result) > merit_of(results[*leader])))
      leader = place;
  }
  return leader;
}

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
