#include "sim/engine/shortcuts/batching.h"

#include <algorithm>

#include "sim/schedule/census.h"

namespace collsim {
namespace {

constexpr double batch_share_of_time = 0.004;
constexpr std::int64_t most_steps = 4;
/// Lanes that wait for nothing but room in a window keep their links full, so only their first and last steps add
/// errors.
constexpr std::int64_t most_queued_steps = 200;
constexpr double queued_steps_that_count = 2;
/// A solve that changes fewer rates is cheap enough to do at every event.
constexpr std::size_t fewest_changes_batched = 200;
constexpr std::size_t fewest_changes_in_a_crowd = 2000;
/// With only a few instants, each may matter much. So this many times as many rates as flows must have changed first.
constexpr std::int64_t changes_allowed_a_flow = 10;

}  // namespace

Batching::Batching(std::span<const Bandwidth> capacities, Depth depth, std::int64_t patience)
    : capacities_{capacities}, loads_(capacities.size()), depth_{depth}, patience_{patience} {}

std::optional<double> Batching::steps_if_suited(const Schedule& schedule) {
  const Census census = census_of(schedule);
  const bool is_plain = std::ranges::all_of(
      schedule.parts, [](const Part& part) { return part.program->waits.empty() || part.program->lanes.size() == 1; });
  const bool is_wide = census.most_in_flight >= static_cast<std::int64_t>(fewest_changes_batched);
  if (!is_plain || !is_wide) return std::nullopt;
  const double steps = static_cast<double>(census.transfers) / static_cast<double>(census.most_in_flight);
  const bool is_queued = std::ranges::all_of(
      schedule.parts, [](const Part& part) { return part.program->waits.empty() && part.window > 1; });
  if (is_queued && steps <= most_queued_steps) return std::min(steps, queued_steps_that_count);
  return steps <= most_steps ? std::optional{steps} : std::nullopt;
}

void Batching::on_launch(std::span<const Use> uses, Bytes size) {
  if (!has_begun_) patience_ += changes_allowed_a_flow;
  for (const auto [resource, weight] : uses) {
    loads_[resource] += size * weight / capacities_[resource];
    least_time_ = std::max(least_time_, loads_[resource]);
  }
}

void Batching::on_event(Duration time) {
  sum_of_times_ += time;
  ++events_;
}

Duration Batching::on_solve(Duration now, std::size_t rates_changed) {
  const bool was_put_off = next_solve_ > Duration{} && events_ > 0;
  const Duration dated = was_put_off ? std::min(sum_of_times_ / static_cast<double>(events_), now) : now;
  sum_of_times_ = {};
  events_ = 0;

  patience_ -= static_cast<std::int64_t>(rates_changed);
  const bool puts_off = patience_ < 0 && rates_changed >= fewest_changes_batched;
  const double depth = rates_changed >= fewest_changes_in_a_crowd ? depth_.in_a_crowd : depth_.usual;
  next_solve_ = puts_off ? now + std::max(now, least_time_) * (batch_share_of_time / depth) : Duration{};
  has_begun_ = has_begun_ || puts_off;
  return dated;
}

}  // namespace collsim
