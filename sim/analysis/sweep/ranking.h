// Which designs are worth their price?
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/error.h"
#include "sim/core/units.h"

namespace collsim {

enum class Timed : std::uint8_t { collectives, steps };

/// A figure that a result must reach or beat.
struct Target {
  std::string text;        ///< "days at most 30".
  std::string_view field;  ///< Of a result's JSON, in whose unit the limit is.
  double limit = 0;
  bool is_most = true;

  bool is_met_by(double figure) const { return is_most ? figure <= limit : figure >= limit; }
};

/// "time=5ms", "busbw>=300GB/s"; for steps, "step=4s", "days=30", "tokens_per_s=1e6" or "mfu=40%".
Target parse_target(std::string_view text, Timed timed, const Location& where);

/// One result of a design that has a cost.
struct Offer {
  std::string subject;  ///< Only those of one subject compete: a collective and a size, or a job.
  double cost = 0;
  double time = 0;  ///< For the same amount of work, in any unit.
  bool meets_targets = true;
};

struct Standing {
  bool is_on_front = false;  ///< No other is as cheap and as fast, and better in one. Times within 0.5% are equal.
  bool is_cheapest = false;  ///< Of those that meet the targets; of equals, the fastest and then the first.
};

std::vector<Standing> standings_of(std::span<const Offer> offers);

/// If the purchase is written off over `years` of training without a pause.
double cost_per_token(double cost, double years, double tokens_per_second);

}  // namespace collsim
