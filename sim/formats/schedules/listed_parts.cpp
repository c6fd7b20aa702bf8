#include "sim/formats/schedules/listed_parts.h"

#include <algorithm>
#include <map>

#include "sim/formats/schedules/file_limits.h"
#include "sim/schedule/census.h"
#include "sim/schedule/unroll.h"

namespace collsim {
namespace {

void require_writable(const Schedule& schedule) {
  if (const std::int64_t transfers = census_of(schedule.scaled(1, 1)).transfers; transfers > most_transfers_in_a_file) {
    throw InputError{
        fmt::format("it has {} transfers, and the limit for a file is {}", transfers, most_transfers_in_a_file)};
  }
  for (const Part& part : schedule.parts)
    require_verifiable(part.program->members, part.program->slots, {"the schedule"});
}

}  // namespace

std::vector<ListedPart> listed_parts(const Schedule& schedule) {
  require_writable(schedule);
  const std::vector<Rank> ranks = schedule.ranks();
  Bytes whole;
  for (const Part& part : schedule.parts) whole += part.size;

  std::map<const Program*, std::shared_ptr<const Listing>> listings;
  std::vector<ListedPart> parts;
  for (const Part& part : schedule.parts) {
    if (part.channel.ranks.size() != ranks.size()) throw InputError{"a schedule file is for one group of ranks"};
    std::shared_ptr<const Listing>& listing = listings[part.program.get()];
    if (!listing) listing = listing_of(*part.program);
    ListedPart& listed = parts.emplace_back(ListedPart{.listing = listing, .share = part.size / whole});
    for (const Rank rank : part.channel.ranks)
      listed.positions.push_back(static_cast<int>(std::ranges::lower_bound(ranks, rank) - ranks.begin()));
  }
  return parts;
}

}  // namespace collsim
