#include "sim/engine/event_queue.h"

#include <set>

#include "sim/core/random.h"
#include "sim/engine/heap.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

std::vector<int> next_instant(EventQueue<int>& queue) {
  std::vector<int> events;
  queue.pop_instant([&](Duration /*time*/, int event) { events.push_back(event); });
  return events;
}

TEST(Heap, GivesTheLeastAsItemsComeAndGo) {
  Random random{1};
  Heap<int> heap;
  std::multiset<int> sorted;
  for (int round = 0; round < 200; ++round) {
    for (int pushes = random.between(0, 20); pushes > 0; --pushes) heap.push(*sorted.insert(random.between(0, 50)));
    for (int pops = random.between(0, 20); pops > 0 && !sorted.empty(); --pops) {
      ASSERT_EQ(heap.least(), *sorted.begin());
      ASSERT_EQ(heap.pop(), *sorted.begin());
      sorted.erase(sorted.begin());
    }
    ASSERT_EQ(heap.empty(), sorted.empty());
  }
}

TEST(EventQueue, GivesTheEventsOfOneInstantTogether) {
  EventQueue<int> queue;
  queue.push(3_us, 1);
  queue.push(1_us, 2);
  queue.push(3_us, 3);
  queue.push(3_us * (1 + 1e-15), 4);
  EXPECT_THAT(next_instant(queue), testing::ElementsAre(2));
  EXPECT_THAT(next_instant(queue), testing::ElementsAre(1, 3, 4));
  queue.push(3_us, 5);
  EXPECT_THAT(next_instant(queue), testing::ElementsAre(5));
  EXPECT_TRUE(queue.empty());
}

TEST(EventQueue, TellsPicosecondsApart) {
  EventQueue<int> queue;
  queue.push(500_ms + 1_ns / 1000, 1);
  queue.push(500_ms, 2);
  EXPECT_THAT(next_instant(queue), testing::ElementsAre(2));
}

}  // namespace
}  // namespace collsim
