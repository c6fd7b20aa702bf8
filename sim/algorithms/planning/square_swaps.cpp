#include "sim/algorithms/planning/square_swaps.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "sim/core/random.h"

namespace collsim {
namespace {

/// In stops visited.
constexpr std::int64_t most_work = 20'000'000;
constexpr std::int64_t most_tries_a_stop = 2000;
/// Now and then a swap that parts cycles is kept, as a way out of a dead end.
constexpr double chance_of_a_step_back = 0.02;

/// Each stop's two neighbours, in cycles that cover all the stops.
using Cover = std::vector<std::array<int, 2>>;

Cover cover_of(const Tour& ring) {
  Cover cover(ring.size());
  for (std::size_t place = 0; place < ring.size(); ++place)
    cover[ring[place]] = {ring[(place + 1) % ring.size()], ring[(place + ring.size() - 1) % ring.size()]};
  return cover;
}

std::vector<Tour> cycles_of(const Cover& cover) {
  std::vector<Tour> cycles;
  std::vector<bool> is_seen(cover.size());
  for (int first = 0; first < std::ssize(cover); ++first) {
    if (!is_seen[first]) cycles.emplace_back();
    for (int stop = first; !is_seen[stop]; stop = cover[stop][is_seen[cover[stop][0]] ? 1 : 0]) {
      is_seen[stop] = true;
      cycles.back().push_back(stop);
    }
  }
  return cycles;
}

/// Replaces the links a-b and c-d by a-c and b-d.
void rewire(Cover& cover, int a, int b, int c, int d) {
  for (const auto [stop, before, after] : {std::array{a, b, c}, {b, a, d}, {c, d, a}, {d, c, b}})
    *std::ranges::find(cover[stop], before) = after;
}

}  // namespace

// Where two covers each hold opposite sides of a square, they can trade them, which joins or parts cycles in each.
std::optional<std::vector<Tour>> with_one_more_ring(const std::vector<Tour>& rings, const Lists<int>& spare) {
  const int stops = spare.size();
  std::vector<Cover> covers(rings.size() + 1);
  std::ranges::transform(rings, covers.begin(), cover_of);
  for (int stop = 0; stop < stops; ++stop) covers.back().push_back({spare[stop][0], spare[stop][1]});

  Random random{0};
  auto extra_cycles = std::ssize(cycles_of(covers.back())) - 1;
  std::int64_t work = 0;
  for (std::int64_t tries = 0; extra_cycles > 0; ++tries) {
    if (work > most_work || tries > most_tries_a_stop * stops) return std::nullopt;
    Cover& one = covers[random.between(0, static_cast<int>(rings.size()))];
    Cover& other = covers[random.between(0, static_cast<int>(rings.size()))];
    const int a = random.between(0, stops - 1);
    const int b = one[a][random.between(0, 1)];
    const int c = other[a][random.between(0, 1)];
    const int d = other[b][random.between(0, 1)];
    if (&one == &other || std::ranges::count(one[c], d) == 0) continue;

    const auto count_cycles = [&] { return std::ssize(cycles_of(one)) + std::ssize(cycles_of(other)); };
    const auto before = count_cycles();
    rewire(one, a, b, c, d);
    rewire(other, a, c, b, d);
    const auto change = count_cycles() - before;
    work += std::int64_t{4} * stops;
    if (change <= 0 || random.fraction() < chance_of_a_step_back) {
      extra_cycles += change;
    } else {
      rewire(one, a, c, b, d);
      rewire(other, a, b, c, d);
    }
  }
  std::vector<Tour> found(covers.size());
  std::ranges::transform(covers, found.begin(), [](const Cover& cover) { return cycles_of(cover).front(); });
  return found;
}

}  // namespace collsim
