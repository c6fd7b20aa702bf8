#include "sim/libraries/nccl/model/courses.h"

#include <algorithm>
#include <unordered_map>

namespace collsim::nccl {
namespace {

bool have_same_shape(const Course& a, const Course& b) {
  return a.parents == b.parents && a.node_sizes == b.node_sizes;
}

bool are_equal(const Course& a, const Course& b) {
  const auto same_pins = [](const NicPins& x, const NicPins& y) { return x.out == y.out && x.in == y.in; };
  return a.channel.ranks == b.channel.ranks && std::ranges::equal(a.channel.nics, b.channel.nics, same_pins) &&
         have_same_shape(a, b);
}

/// Breadth first from member 0.
std::vector<int> downwards(const std::vector<std::vector<int>>& children) {
  std::vector<int> order{0};
  for (std::size_t next = 0; next < order.size(); ++next)
    order.insert(order.end(), children[order[next]].begin(), children[order[next]].end());
  return order;
}

}  // namespace

Plan on_courses(const Blueprint& blueprint, Crew crew, const std::function<Course(int channel)>& course_of,
                const std::function<Program(const Course&)>& program_of) {
  std::vector<Course> courses;
  std::vector<int> blocks;
  for (int channel = 0; channel < blueprint.channels; ++channel) {
    Course course = course_of(channel);
    const auto earlier = std::ranges::find_if(courses, [&](const Course& other) { return are_equal(course, other); });
    if (earlier != courses.end()) {
      ++blocks[earlier - courses.begin()];
    } else {
      courses.push_back(std::move(course));
      blocks.push_back(1);
    }
  }

  const Costs costs{blueprint.job.network.topology()};
  Plan plan;
  std::vector<Part>& parts = plan.per_byte.parts;
  for (std::size_t index = 0; index < courses.size(); ++index) {
    std::size_t twin = 0;
    while (!have_same_shape(courses[twin], courses[index])) ++twin;
    const auto program =
        twin < index ? parts[twin].program : std::make_shared<const Program>(program_of(courses[index]));
    const KernelShape shape{
        .crew = crew,
        .protocol = blueprint.protocol,
        .blocks = static_cast<double>(blocks[index]),
        .lanes = static_cast<int>(program->lanes.size()),
        .pieces = blueprint.pieces,
        .has_incast = blueprint.algorithm == Algorithm::tree || blueprint.algorithm == Algorithm::nvls_tree,
        .is_ring = blueprint.algorithm == Algorithm::ring && !has_root(blueprint.collective)};
    parts.push_back({.program = program,
                     .channel = std::move(courses[index].channel),
                     .size = 1_B * blocks[index] / blueprint.channels,
                     .window = std::max(blueprint.slices_in_flight * blueprint.pieces / blueprint.slices, 1),
                     .carrier = std::make_shared<const Kernel>(blueprint.communicator, costs, shape)});
  }
  return plan;
}

Course course_of(const ChannelTree& tree) {
  // Until they are put in order, the root is 0 and the child of branch k is k + 1.
  const int size = static_cast<int>(tree.branches.size()) + 1;
  std::unordered_map<Rank, int> numbers{{tree.root, 0}};
  for (int child = 1; child < size; ++child) numbers[tree.branches[child - 1].up.from] = child;
  std::vector<int> parents(size);
  std::vector<std::vector<int>> children(size);
  std::vector<NicPins> nics(size);
  for (int child = 1; child < size; ++child) {
    const auto& [up, down] = tree.branches[child - 1];
    const int parent = parents[child] = numbers.at(up.to);
    children[parent].push_back(child);
    if (!up.is_over_network()) continue;
    nics[child] = {up.out.nic, down.in.nic};
    nics[parent] = {down.out.nic, up.in.nic};
  }

  std::vector<int> weights(size, 1);
  const std::vector<int> first_order = downwards(children);
  for (int place = size - 1; place > 0; --place) weights[parents[first_order[place]]] += weights[first_order[place]];
  for (std::vector<int>& siblings : children)
    std::ranges::stable_sort(siblings, {}, [&](int child) { return weights[child]; });

  Course course;
  std::vector<int> members(size);
  for (const int number : downwards(children)) {
    members[number] = static_cast<int>(course.parents.size());
    course.parents.push_back(members[parents[number]]);
    course.channel.ranks.push_back(number == 0 ? tree.root : tree.branches[number - 1].up.from);
    course.channel.nics.push_back(nics[number]);
  }
  return course;
}

Send local_copy(const Payload& payload) { return {swap_with(symbols::self), payload}; }

}  // namespace collsim::nccl
