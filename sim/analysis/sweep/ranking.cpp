#include "sim/analysis/sweep/ranking.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <tuple>

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"

namespace collsim {
namespace {

/// A shortcut may change a time by this share, so a smaller gain puts no dearer design on the front.
constexpr double least_gain = 0.005;

double microseconds(std::string_view text, const Location& where) { return in_microseconds(parse_time(text, where)); }
double seconds(std::string_view text, const Location& where) { return parse_time(text, where).value(); }
double rate(std::string_view text, const Location& where) { return in_gigabytes_per_second(parse_rate(text, where)); }
double number(std::string_view text, const Location& where) { return parse_positive(text, "the target", where); }

double share(std::string_view text, const Location& where) {
  const double value = text.ends_with('%') ? number(text.substr(0, text.size() - 1), where) / 100 : number(text, where);
  if (value > 1) throw InputError{where, fmt::format("'{}' is more than the whole; write it like 40% or 0.4", text)};
  return value;
}

struct Figure {
  std::string_view name;
  std::string_view field;
  double (*parse)(std::string_view, const Location&);
  bool less_is_better;
};

constexpr auto collective_figures = std::to_array<Figure>({{"time", "time_us", microseconds, true},
                                                           {"algbw", "algbw_GBps", rate, false},
                                                           {"busbw", "busbw_GBps", rate, false}});
constexpr auto step_figures = std::to_array<Figure>({{"step", "step_s", seconds, true},
                                                     {"days", "days", number, true},
                                                     {"tokens_per_s", "tokens_per_s", number, false},
                                                     {"mfu", "mfu", share, false}});

}  // namespace

Target parse_target(std::string_view text, Timed timed, const Location& where) {
  const std::size_t name_end = text.find_first_of(" <>=");
  const std::size_t value_start = text.find_first_not_of(" <>=", name_end);
  if (value_start == std::string_view::npos) {
    throw InputError{where, fmt::format("'{}' is not FIGURE=VALUE; write it like {}", text,
                                        timed == Timed::steps ? "days=30" : "time=5ms")};
  }
  const auto figures = timed == Timed::steps ? std::span<const Figure>{step_figures} : collective_figures;
  const Figure& figure = row_named(figures, text.substr(0, name_end), "target", where);
  const std::string_view value = text.substr(value_start);
  const std::string wording = fmt::format("{} at {} {}", figure.name, figure.less_is_better ? "most" : "least", value);
  if (text.find(figure.less_is_better ? '>' : '<') < value_start)
    throw InputError{where, fmt::format("a target can only ask for {}; write {}={}", wording, figure.name, value)};
  return {wording, figure.field, figure.parse(value, where), figure.less_is_better};
}

std::vector<Standing> standings_of(std::span<const Offer> offers) {
  std::vector<std::size_t> order(offers.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) {
    return std::tuple{offers[index].cost, offers[index].time};
  });

  struct Race {
    const Offer* fastest = nullptr;
    bool has_cheapest = false;
  };
  std::map<std::string_view, Race> races;
  std::vector<Standing> standings(offers.size());
  for (const std::size_t index : order) {
    const Offer& offer = offers[index];
    Race& race = races[offer.subject];
    if (race.fastest == nullptr || offer.time < race.fastest->time * (1 - least_gain)) race.fastest = &offer;
    standings[index] = {
        .is_on_front = offer.cost == race.fastest->cost && offer.time <= race.fastest->time * (1 + least_gain),
        .is_cheapest = offer.meets_targets && !race.has_cheapest};
    race.has_cheapest = race.has_cheapest || offer.meets_targets;
  }
  return standings;
}

double cost_per_token(double cost, double years, double tokens_per_second) {
  constexpr double seconds_a_year = 365.25 * 86'400;
  return cost / (years * seconds_a_year * tokens_per_second);
}

}  // namespace collsim
