// What both writers start from.
#pragma once

#include <memory>
#include <vector>

#include "sim/schedule/listing.h"
#include "sim/schedule/schedule.h"

namespace collsim {

struct ListedPart {
  std::shared_ptr<const Listing> listing;  ///< Parts that have one program share it.
  std::vector<int> positions;              ///< Of each member, among the schedule's ranks.
  double share = 1;
};

/// One for each part. Throws an InputError if a file can't hold the schedule.
std::vector<ListedPart> listed_parts(const Schedule& schedule);

}  // namespace collsim
