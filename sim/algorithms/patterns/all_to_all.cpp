#include "sim/algorithms/patterns/all_to_all.h"

#include <algorithm>

#include "sim/schedule/compose.h"

namespace collsim {

using namespace symbols;

namespace {

/// Sums the blocks into a table of `width` columns, at the cell that `cell_of(from, to)` names.
template <typename CellOf>
Table summed(const SizeMatrix& sizes, int width, const CellOf& cell_of) {
  std::vector<std::int64_t> cells(static_cast<std::size_t>(sizes.ranks) * width);
  for (int from = 0; from < sizes.ranks; ++from) {
    for (int to = 0; to < sizes.ranks; ++to)
      cells[cell_of(from, to)] += static_cast<std::int64_t>(sizes.at(from, to).value());
  }
  return Table{std::move(cells)};
}

Payload block_for_peer(int p, const SizeMatrix* sizes) {
  Payload block{.source = {Buffer::input, peer}, .target = {Buffer::output, self}};
  if (sizes != nullptr)
    block.size = summed(*sizes, p, [=](int from, int to) { return from * p + to; })[self * p + peer];
  return block;
}

}  // namespace

Pattern direct_all_to_all(int p, const SizeMatrix* sizes) {
  return Pattern{.members = p, .slots = p}.step({everyone_else(p), block_for_peer(p, sizes)});
}

Pattern pairwise_all_to_all(int p, const SizeMatrix* sizes) {
  return Pattern{.members = p, .slots = p}.repeat(p - 1, {shift(p, round + 1), block_for_peer(p, sizes)});
}

Pattern bruck_all_to_all(int p) {
  // Scratch slot j holds a block whose whole way is j places long.
  Pattern pattern{.members = p, .slots = p};
  pattern.step({swap_with(self), {p, {Buffer::input, (self + item) % p}, {Buffer::scratch, item}}});
  for (int hop = 1; hop < p; hop *= 2) {
    const int needing_hop = p / (2 * hop) * hop + std::max(p % (2 * hop) - hop, 0);
    const Place place{Buffer::scratch, item / hop * 2 * hop + hop + item % hop};
    pattern.step({shift(p, hop), {needing_hop, place, place}});
  }
  return pattern.step({swap_with(self), {p, {Buffer::scratch, item}, {Buffer::output, (self - item) % p}}});
}

Pattern two_level_all_to_all(int nodes, int node_size, const SizeMatrix* sizes) {
  const int g = node_size;
  const int p = nodes * g;
  Payload onto_rail{nodes, {Buffer::input, item * g + peer % g}, {Buffer::scratch, item * g + self % g}};
  Payload along_rail{g, {Buffer::scratch, peer / g * g + item}, {Buffer::output, self / g * g + item}};
  if (sizes != nullptr) {
    onto_rail.size = summed(*sizes, g, [=](int from, int to) { return from * g + to % g; })[self * g + peer % g];
    along_rail.size =
        summed(*sizes, nodes, [=](int from, int to) { return to * nodes + from / g; })[peer * nodes + self / g];
  }
  return Pattern{.members = p, .slots = p}
      .step({within(strided_teams(p, g, 1), everyone(g)), onto_rail})
      .step({within(strided_teams(p, nodes, g), everyone(nodes)), along_rail});
}

}  // namespace collsim
