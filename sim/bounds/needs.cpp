#include "sim/bounds/needs.h"

#include <algorithm>
#include <stdexcept>

namespace collsim::bounding {
namespace {

int place_of_root(const BoundQuery& query) {
  const auto root = std::ranges::find(query.group, query.root);
  if (root == query.group.end()) throw std::invalid_argument{"a bound's root must be a rank of its group"};
  return static_cast<int>(root - query.group.begin());
}

}  // namespace

Needs::Needs(const BoundQuery& query)
    : collective_{query.collective},
      members_{static_cast<int>(query.group.size())},
      matrix_{collective_ == Collective::all_to_all ? query.matrix : nullptr} {
  if (matrix_ != nullptr) {
    if (matrix_->ranks != members_) throw std::invalid_argument{"a bound's matrix must have a row for each rank"};
    largest_row_ = matrix_->largest_row();
  }
  hub_ = has_root() && members_ > 1 ? place_of_root(query) : first_connected();
}

int Needs::first_connected() const {
  for (int a = 0; a < members_; ++a) {
    for (int b = a + 1; b < members_; ++b) {
      if (connects(a, b)) return a;
    }
  }
  return members_;
}

Spread Needs::spread() const {
  switch (collective_) {
    case Collective::all_gather:
    case Collective::reduce_scatter: return Spread::shards;
    case Collective::gather:
    case Collective::scatter: return Spread::from_root;
    case Collective::all_to_all:
    case Collective::send_recv: return Spread::pairwise;
    default: return Spread::whole;
  }
}

bool Needs::connects(int a, int b) const {
  if (has_root()) return a == hub_ || b == hub_;
  return spread() != Spread::pairwise || share(a, b) > 0 || share(b, a) > 0;
}

double Needs::share(int from, int to) const {
  if (collective_ == Collective::send_recv) return to == next(from) ? 1 : 0;
  if (matrix_ == nullptr) return 1.0 / members_;
  return largest_row_ > Bytes{} ? matrix_->at(from, to) / largest_row_ : 0;
}

std::vector<Crossing> Needs::crossings(const Parts& parts, int count) const {
  std::vector<Crossing> crossings(count);
  const auto add_pair = [&](int from, int to) {
    if (parts[from] == parts[to]) return;
    const double bytes = share(from, to);
    crossings[parts[from]].out += bytes;
    crossings[parts[to]].in += bytes;
  };
  if (matrix_ != nullptr) {
    for (int from = 0; from < members_; ++from) {
      for (int to = 0; to < members_; ++to) add_pair(from, to);
    }
  } else if (collective_ == Collective::send_recv) {
    for (int from = 0; from < members_; ++from) add_pair(from, next(from));
  } else {
    std::vector<int> held(count);
    for (int member = 0; member < members_; ++member) ++held[parts[member]];
    for (int part = 0; part < count; ++part) crossings[part] = crossing_by_count(held[part], parts[hub_] == part);
  }
  return crossings;
}

Crossing Needs::crossing_by_count(int held, bool holds_root) const {
  if (held == 0 || held == members_) return {};
  const double own = static_cast<double>(held) / members_;
  const double others = static_cast<double>(members_ - held) / members_;
  switch (collective_) {
    case Collective::all_reduce: return {.in = 1, .out = 1};
    case Collective::all_gather: return {.in = others, .out = own};
    case Collective::reduce_scatter: return {.in = own, .out = others};
    case Collective::broadcast: return holds_root ? Crossing{.out = 1} : Crossing{.in = 1};
    case Collective::reduce: return holds_root ? Crossing{.in = 1} : Crossing{.out = 1};
    case Collective::gather: return holds_root ? Crossing{.in = others} : Crossing{.out = own};
    case Collective::scatter: return holds_root ? Crossing{.out = others} : Crossing{.in = own};
    case Collective::all_to_all: return {.in = held * others, .out = held * others};
    default: return {};
  }
}

}  // namespace collsim::bounding
