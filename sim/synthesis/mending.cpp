#include "sim/synthesis/mending.h"

#include <algorithm>
#include <utility>

#include "sim/synthesis/strain.h"

namespace collsim::synthesis {
namespace {

constexpr std::int64_t work_to_mend = 2'000'000;

class Mender {
 public:
  Mender(const Hops& branches, Collective collective, Forest forest)
      : branches_{branches},
        forest_{std::move(forest)},
        height_{height_of(forest_)},
        slot_share_{1.0 / forest_.slots / block_count(collective, branches.members())},
        strain_{strain_of(branches, collective, forest_)},
        users_(branches.resources()) {
    for (HopId hop = 0; hop < branches.size(); ++hop) {
      for (const Load& load : branches[hop].loads) users_[load.resource].push_back(hop);
    }
  }

  Forest run() && {
    while (work_ < work_to_mend && relieve(strain_.focus())) work_ += branches_.resources();
    std::erase_if(forest_.pieces, [](const Piece& piece) { return piece.slots == 0; });
    return std::move(forest_);
  }

 private:
  struct Change {
    int piece = 0;
    HopId old_branch = no_hop;
    HopId new_branch = no_hop;
    double gain = 1e-9;
  };

  bool relieve(std::int32_t resource) {
    Change best;
    for (const HopId hop : users_[resource]) {
      strain_.add(branches_[hop].loads, -slot_share_);
      for (int piece = 0; piece < std::ssize(forest_.pieces); ++piece) {
        const Piece& candidate = forest_.pieces[piece];
        if (candidate.slots > 0 && candidate.tree.branch_to[branches_[hop].to] == hop) consider(piece, hop, best);
      }
      strain_.add(branches_[hop].loads, slot_share_);
      work_ += std::ssize(forest_.pieces);
    }
    if (best.new_branch != no_hop) apply(best);
    return best.new_branch != no_hop;
  }

  void consider(int piece, HopId old_branch, Change& best) {
    const Tree& tree = forest_.pieces[piece].tree;
    const int member = branches_[old_branch].to;
    const auto is_a_branch = [&](HopId hop) { return tree.branch_to[branches_[hop].to] == hop; };
    const int deepest = std::ranges::any_of(branches_.out_of(member), is_a_branch) ? tree.depth[member] : height_;
    const double now = strain_.of_adding(branches_[old_branch].loads, slot_share_);
    for (const HopId hop : branches_.into(member)) {
      if (tree.depth[branches_[hop].from] >= deepest) continue;
      const double gain = now - strain_.of_adding(branches_[hop].loads, slot_share_);
      if (gain > best.gain) best = {piece, old_branch, hop, gain};
      work_ += std::ssize(branches_[hop].loads);
    }
    work_ += std::ssize(branches_.into(member));
  }

  void apply(const Change& change) {
    strain_.add(branches_[change.old_branch].loads, -slot_share_);
    strain_.add(branches_[change.new_branch].loads, slot_share_);
    Piece& piece = forest_.pieces[change.piece];
    --piece.slots;
    std::vector<HopId> branch_to = piece.tree.branch_to;
    branch_to[branches_[change.new_branch].to] = change.new_branch;
    const auto same =
        std::ranges::find_if(forest_.pieces, [&](const Piece& other) { return other.tree.branch_to == branch_to; });
    if (same != forest_.pieces.end()) {
      ++same->slots;
    } else {
      forest_.pieces.push_back({tree_of(branches_, piece.tree.root, std::move(branch_to))});
    }
  }

  const Hops& branches_;
  Forest forest_;
  int height_;
  double slot_share_;
  Strain strain_;
  std::vector<std::vector<HopId>> users_;  // By resource.
  std::int64_t work_ = 0;
};

}  // namespace

Forest mended(const Hops& branches, Collective collective, Forest forest) {
  // There, a branch carries more the more members lie beyond it.
  if (collective == Collective::all_to_all) return forest;
  return Mender{branches, collective, std::move(forest)}.run();
}

}  // namespace collsim::synthesis
