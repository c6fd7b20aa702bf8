#include "python/group_view.h"

#include <stdexcept>

#include <fmt/core.h>

namespace collsim::python {

GroupView::GroupView(const Job& job) : network_{&job.network}, ranks_{job.from_root()} {}

std::vector<std::optional<int>> GroupView::node_of_each() {
  const Topology& topology = network().topology();
  std::vector<std::optional<int>> nodes;
  nodes.reserve(ranks_.size());
  for (const Rank rank : ranks_) nodes.push_back(topology.devices[rank].node);
  return nodes;
}

std::optional<PathSummary> GroupView::path(int from, int to) {
  if (rank_of(from) == rank_of(to)) throw std::invalid_argument{fmt::format("rank {} needs no path to itself", from)};
  return router().summarize(rank_of(from), rank_of(to));
}

std::vector<int> GroupView::neighbours(int member) {
  const Rank rank = rank_of(member);
  std::vector<int> members;
  for (int other = 0; other < std::ssize(ranks_); ++other) {
    if (other != member && router().has_path(rank, ranks_[other])) members.push_back(other);
  }
  return members;
}

void GroupView::close() {
  router_.reset();
  network_ = nullptr;
}

const Network& GroupView::network() {
  if (network_ == nullptr) throw std::runtime_error{"a group knows its topology only while its algorithm is running"};
  has_looked_ = true;
  return *network_;
}

Router& GroupView::router() { return router_ ? *router_ : router_.emplace(network(), ranks_, Seed{0}); }

Rank GroupView::rank_of(int member) const {
  if (member < 0 || member >= std::ssize(ranks_))
    throw std::out_of_range{fmt::format("there is no rank {}; they are 0 to {}", member, ranks_.size() - 1)};
  return ranks_[member];
}

}  // namespace collsim::python
