#include "sim/analysis/faults/faults.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "sim/analysis/faults/effort.h"
#include "sim/analysis/faults/inquiry.h"
#include "sim/analysis/faults/sharing.h"

namespace collsim {
namespace {

FailureIndexes each_by_itself(std::size_t count) {
  FailureIndexes lenders(count);
  std::iota(lenders.begin(), lenders.end(), 0);
  return lenders;
}

/// Simulates all that borrow nothing. Why a failure stops the collective is its own, and is not lent.
FaultRanking ranking_of(Inquiry& inquiry, FailureIndexes lenders) {
  const std::span<const Failure> failures = inquiry.failures();
  inquiry.simulate(lenders);
  for (std::size_t index = 0; index < failures.size(); ++index) {
    if (!inquiry.aftermath(lenders[index]).result) lenders[index] = index;
  }
  inquiry.simulate(lenders);
  FaultRanking ranking{inquiry.baseline().result()};
  for (std::size_t index = 0; index < failures.size(); ++index) {
    const std::size_t lender = lenders[index];
    const Aftermath& aftermath = inquiry.aftermath(lender);
    (aftermath.result ? ranking.survived : ranking.stranding)
        .push_back({failures[index], aftermath, lender != index ? std::optional{failures[lender]} : std::nullopt});
  }
  std::ranges::stable_sort(ranking.survived, std::greater{},
                           [](const Consequence& one) { return one.aftermath.result->time; });
  std::ranges::stable_sort(ranking.stranding, std::greater{},
                           [](const Consequence& one) { return one.aftermath.stranded.size(); });
  return ranking;
}

}  // namespace

std::vector<FaultRanking> rank_failures(const Topology& topology, const RunRequest& request,
                                        const FaultOptions& options) {
  const std::vector<Failure> failures = single_failures(topology, options.link_loss);
  require_manageable(failures, topology);
  std::vector<FaultRanking> rankings;
  RunRequest at_one_size = request;
  for (const Bytes size : request.sizes) {
    at_one_size.sizes = {size};
    const Baseline baseline{topology, at_one_size};
    at_one_size.options.is_quiet = true;
    Inquiry inquiry{baseline, failures};
    const bool shares = allows_sharing(topology, request.options) &&
                        simulation_work(baseline, failures.size()) >= options.least_transfers_shared;
    rankings.push_back(ranking_of(inquiry, shares ? find_lenders(inquiry) : each_by_itself(failures.size())));
  }
  return rankings;
}

}  // namespace collsim
