// Random delays, on top of another pricer's costs.
#pragma once

#include "sim/core/random.h"
#include "sim/cost/pricer.h"

namespace collsim {

/// The means of what each send has added to it. The draws are exponential: mostly small, and now and then large.
struct Jitter {
  Duration delay;
  double slowdown = 0;  ///< As a share of its bytes.

  bool is_none() const { return delay == Duration{} && slowdown == 0; }
};

class JitteryPricer final : public Pricer {
 public:
  JitteryPricer(Pricer& steady, Jitter jitter, Seed seed) : steady_{steady}, jitter_{jitter}, random_{seed} {}

  std::span<const Bandwidth> capacities() const override { return steady_.capacities(); }
  const Leg* leg(const Journey& journey, Waypoint from) override;
  bool adapts() const override { return !jitter_.is_none() || steady_.adapts(); }
  void give_back(std::span<const Use> uses) override { steady_.give_back(uses); }
  Duration next_change() const override { return steady_.next_change(); }
  void change() override { steady_.change(); }

 private:
  double draw();

  Pricer& steady_;
  Jitter jitter_;
  Random random_;
  Leg leg_;
};

}  // namespace collsim
