#include "sim/libraries/hccl/session.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "sim/algorithms/all_to_all_algorithms.h"
#include "sim/libraries/hccl/choice.h"
#include "sim/libraries/hccl/dma.h"
#include "sim/libraries/hccl/patterns.h"
#include "sim/libraries/hccl/placement.h"
#include "sim/topology/constants.h"

namespace collsim::hccl {
namespace {

constexpr auto result_names = std::to_array<Named<Algorithm>>({
    {"mesh", Algorithm::mesh},
    {"star", Algorithm::star},
    {"recursive-doubling", Algorithm::recursive_doubling},
    {"direct", Algorithm::direct},
    {"ring", Algorithm::ring},
    {"rhd", Algorithm::rhd},
    {"nhr", Algorithm::nhr},
    {"nb", Algorithm::nb},
    {"pipeline", Algorithm::pipeline},
    {"pairwise", Algorithm::pairwise},
});

class HcclSession final : public Session {
 public:
  explicit HcclSession(const Order& order)
      : order_{order}, settings_{parse_settings(order.options.environment)}, placement_{place(order.job)} {}

  std::vector<Recipe> recipes(Bytes size) const override {
    if (!placement_.obstacle.empty()) throw DoesNotApply{placement_.obstacle};
    const Algorithm chosen = choice(order_.collective, layout(), settings_, size);
    std::vector<Recipe> recipes{own(chosen, size)};
    for (const Algorithm other : candidates(order_.collective, layout(), settings_)) {
      if (other != chosen) recipes.push_back(own(other, size));
    }
    return recipes;
  }

  /// It is staged as sparingly as the mesh is. A pipeline's chunks take the place of rounds.
  Recipe adopt(std::string_view algorithm, const Plan& plan, Bytes size) const override {
    Recipe recipe = recipe_of(algorithm, staging_of(Algorithm::mesh), size, [&plan] { return plan; });
    if (plan.stages > 1) recipe.chunks.reset();
    recipe.channels = order_.channels.value_or(1);
    recipe.unmeasured = "an algorithm that HCCL lacks";
    return recipe;
  }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> warnings = settings_.warnings;
    if (!order_.options.version.empty())
      warnings.emplace_back("--library-version is ignored: the model of HCCL makes the choices of release 8.2");
    if (order_.options.launch != LaunchMode::process_per_gpu)
      warnings.emplace_back("--launch is ignored: the model of HCCL has a process for each NPU");
    if (order_.channels) warnings.emplace_back("--channels counts only for our own algorithms, as HCCL has none");
    const std::optional<Algorithm> asked = settings_.algorithm_for(order_.collective);
    if (asked && layout().nodes == 1) {
      warnings.emplace_back("HCCL_ALGO has no effect inside one node");
    } else if (asked && choice(order_.collective, layout(), settings_, 1_B) != asked) {
      warnings.push_back(fmt::format("HCCL_ALGO is ignored: the model of HCCL has no {} for this {}",
                                     name_of(result_names, *asked), name_of(collective_names, order_.collective)));
    }
    return warnings;
  }

 private:
  const Layout& layout() const { return placement_.layout; }
  const Topology& topology() const { return order_.job.network.topology(); }

  Recipe own(Algorithm algorithm, Bytes size) const {
    return recipe_of(name_of(result_names, algorithm), staging_of(algorithm), size,
                     [this, algorithm] { return plan_of(algorithm); });
  }

  Plan plan_of(Algorithm algorithm) const {
    Job job = order_.job;
    job.channels = 1;
    // Who is next depends on the group's order.
    const std::vector<Rank> ranks = algorithm == Algorithm::direct ? job.from_root() : layout().ranks;
    return on_ranks_with_sizes(
        job, ranks, [&](const SizeMatrix* sizes) { return pattern_of(order_.collective, algorithm, layout(), sizes); });
  }

  Staging staging_of(Algorithm algorithm) const {
    if (order_.job.size() == 1) return {.copied_out = 0};
    const bool is_direct = algorithm == Algorithm::direct && layout().nodes == 1;
    return algorithm == Algorithm::mesh || algorithm == Algorithm::pipeline || is_direct
               ? staging_in_a_mesh(order_.collective, layout().node_size)
               : staging_of_everything(order_.collective, order_.job.size());
  }

  Recipe recipe_of(std::string_view name, const Staging& staging, Bytes size, std::function<Plan()> bare_plan) const {
    const int rounds = order_.collective == Collective::barrier ? 1 : staging.rounds(size, settings_.buffer);
    const Dma::Mode mode{staging, !settings_.is_deterministic, queue_pairs(size / rounds)};
    return {.algorithm = std::string{name},
            .chunks = rounds,
            .variant = mode.queue_pairs,
            .plan = [this, mode, bare_plan = std::move(bare_plan)] { return equipped(bare_plan(), mode); },
            .span = layout().nodes > 1 ? Span::network : Span::one_domain,
            .unmeasured = unmeasured()};
  }

  /// Goes by the smallest message of a round.
  int queue_pairs(Bytes round) const {
    const Bytes message = order_.collective == Collective::send_recv ? round : round / order_.job.size();
    return static_cast<int>(std::clamp<double>(message / settings_.least_for_a_queue_pair, 1, settings_.queue_pairs));
  }

  Plan equipped(Plan plan, const Dma::Mode& mode) const {
    const auto dma = std::make_shared<const Dma>(topology(), mode);
    const SizeMatrix* matrix = order_.job.matrix;
    std::map<std::shared_ptr<const Program>, std::shared_ptr<const Program>> staged_programs;
    for (Part& part : plan.per_byte.parts) {
      const auto slots = matrix != nullptr ? std::llround(matrix->largest_row().value()) : part.program->slots;
      std::shared_ptr<const Program>& program = staged_programs[part.program];
      if (!program) program = std::make_shared<const Program>(staged(*part.program, order_.collective, slots));
      part.program = program;
      part.carrier = dma;
    }
    plan.per_byte.call = call_cost();
    return plan;
  }

  CallCost call_cost() const {
    if (settings_.uses_vector_cores) return {.floor = time_constant(topology(), "hccl_aiv_launch_time")};
    return {time_constant(topology(), "hccl_start_time"), time_constant(topology(), "hccl_launch_time")};
  }

  std::string unmeasured() const {
    if (settings_.uses_vector_cores) return "HCCL on the vector cores";
    if (settings_.is_deterministic) return "HCCL's deterministic mode";
    return order_.job.size() == 1 ? "a single NPU" : "";
  }

  Order order_;
  Settings settings_;
  Placement placement_;
};

}  // namespace

std::unique_ptr<const Session> open_session(const Order& order) { return std::make_unique<const HcclSession>(order); }

}  // namespace collsim::hccl
