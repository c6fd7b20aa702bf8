#include "sim/engine/fair_share.h"

#include <map>
#include <numeric>

#include "sim/core/random.h"
#include "tests/engine/plain_solver.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

FlowId started(FairShare& shares, const std::vector<Use>& uses) {
  const FlowId flow = shares.create(uses);
  shares.start(flow);
  return flow;
}

// a + b <= 10 and b + c <= 30: the first is full at a = b = 5, which leaves c = 25.
TEST(FairShare, GivesWhatOneFlowCannotUseToAnother) {
  FairShare shares{std::vector{10_GBps, 30_GBps}};
  const FlowId a = started(shares, {{0}});
  const FlowId b = started(shares, {{0}, {1}});
  const FlowId c = started(shares, {{1}});
  shares.solve();
  EXPECT_THAT(shares.rate(a), IsCloseTo(5_GBps));
  EXPECT_THAT(shares.rate(b), IsCloseTo(5_GBps));
  EXPECT_THAT(shares.rate(c), IsCloseTo(25_GBps));

  // With a gone, b = 10 and c = 20: one flow's end slows down another.
  shares.stop(a);
  shares.solve();
  EXPECT_THAT(shares.rate(b), IsCloseTo(10_GBps));
  EXPECT_THAT(shares.rate(c), IsCloseTo(20_GBps));
}

// a + b/2 <= 30 with a = b.
TEST(FairShare, ChargesAFlowByItsWeight) {
  FairShare shares{std::vector{30_GBps}};
  const FlowId a = started(shares, {{0, 1}});
  const FlowId b = started(shares, {{0, 0.5}});
  shares.solve();
  EXPECT_THAT(shares.rate(a), IsCloseTo(20_GBps));
  EXPECT_THAT(shares.rate(b), IsCloseTo(20_GBps));
}

TEST(FairShare, LeavesUndisturbedFlowsAlone) {
  FairShare shares{std::vector{10_GBps, 100_GBps, 10_GBps}};
  started(shares, {{0}, {1}});
  shares.solve();
  const FlowId late = started(shares, {{1}, {2}});
  const auto changed = shares.solve();
  EXPECT_THAT(std::vector(changed.begin(), changed.end()), testing::ElementsAre(late));
}

// a + b <= 10 holds both to 5, well within the 8 and the 100 that each also crosses.
TEST(FairShare, RemembersWhichResourcesEverHeldAFlow) {
  FairShare shares{std::vector{10_GBps, 8_GBps, 100_GBps}};
  const FlowId a = started(shares, {{0}, {1}});
  const FlowId b = started(shares, {{0}, {2}});
  shares.solve();
  EXPECT_THAT(shares.never_limiting(), testing::ElementsAre(1, 2));

  // With b gone, a = 8.
  shares.stop(b);
  shares.solve();
  shares.stop(a);
  EXPECT_THAT(shares.never_limiting(), testing::ElementsAre(2));
}

/// Random flows come and go. With `ties`, all capacities and weights are alike, so that many resources fill at once.
class Churn {
 public:
  Churn(Seed seed, bool ties) : random_{seed}, ties_{ties}, capacities_{draw_capacities()}, shares_{capacities_} {}

  void change_some_flows() {
    const int most = random_.between(0, 4) == 0 ? 30 : 1;
    for (int stops = random_.between(0, most); stops > 0 && !running_.empty(); --stops) {
      const auto flow = std::next(running_.begin(), random_.between(0, static_cast<int>(running_.size()) - 1));
      shares_.stop(flow->first);
      shares_.destroy(flow->first);
      running_.erase(flow);
    }
    for (int starts = random_.between(0, most); starts > 0; --starts) {
      const std::vector<Use> uses = draw_uses();
      running_[started(shares_, uses)] = {uses};
    }
    for (const FlowId flow : shares_.solve()) running_.at(flow).reported = shares_.rate(flow);
  }

  void expect_plain_rates() const {
    std::vector<std::vector<Use>> flows;
    for (const auto& [id, flow] : running_) flows.push_back(flow.uses);
    const std::vector<Bandwidth> expected = plain_fair_rates(capacities_, flows);
    auto rate = expected.begin();
    for (const auto& [id, flow] : running_) ASSERT_NEAR(flow.reported / *rate++, 1, 1e-9);
  }

 private:
  struct Running {
    std::vector<Use> uses;
    Bandwidth reported;
  };

  std::vector<Bandwidth> draw_capacities() {
    std::vector<Bandwidth> capacities(random_.between(4, 30), 50_GBps);
    for (Bandwidth& capacity : capacities) capacity = ties_ ? capacity : capacity * (0.02 + random_.fraction());
    return capacities;
  }

  std::vector<Use> draw_uses() {
    std::vector<ResourceId> resources(capacities_.size());
    std::iota(resources.begin(), resources.end(), 0);
    random_.shuffle(resources);
    std::vector<Use> uses(random_.between(1, 4));
    for (std::size_t use = 0; use < uses.size(); ++use)
      uses[use] = {resources[use], ties_ ? 1 : 1.0 / random_.between(1, 3)};
    return uses;
  }

  Random random_;
  bool ties_;
  std::vector<Bandwidth> capacities_;
  FairShare shares_;
  std::map<FlowId, Running> running_;
};

TEST(FairShare, MatchesPlainWaterFillingAsFlowsComeAndGo) {
  for (Seed seed = 0; seed < 100; ++seed) {
    Churn churn{seed, seed % 2 == 0};
    for (int change = 0; change < 50; ++change) {
      churn.change_some_flows();
      ASSERT_NO_FATAL_FAILURE(churn.expect_plain_rates()) << "seed " << seed << ", change " << change;
    }
  }
}

}  // namespace
}  // namespace collsim
