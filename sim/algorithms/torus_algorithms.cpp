#include "sim/algorithms/torus_algorithms.h"

#include <bit>

#include "sim/algorithms/patterns/fold.h"
#include "sim/algorithms/patterns/torus.h"
#include "sim/algorithms/planning/shape.h"

namespace collsim {
namespace {

Plan on_every_view(const Job& job, const Shape& shape, Pattern (*make_pattern)(const std::vector<int>&)) {
  std::vector<Plan> plans;
  for (const View& view : views_of(shape, job.group))
    plans.push_back(on_ranks(job, make_pattern(view.dimensions), view.ranks));
  return side_by_side(plans);
}

}  // namespace

Plan torus_all_reduce(const Job& job) {
  return on_every_view(job, shape_of(job.network, job.group), bucket_all_reduce);
}

Plan swing_all_reduce(const Job& job) {
  const Shape shape = shape_of(job.network, job.group);
  if (shape.is_wired && std::has_single_bit(job.group.size())) return on_every_view(job, shape, swing_all_reduce);
  const auto on_one_ring = [](int power) { return swing_all_reduce(std::vector{power}); };
  return on_ranks(job, folded_to_power_of_two(job.size(), on_one_ring), job.from_root());
}

}  // namespace collsim
