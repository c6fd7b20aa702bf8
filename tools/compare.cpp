#include "sim/analysis/compare.h"

#include <algorithm>

#include "sim/report/comparison.h"
#include "tools/command.h"
#include "tools/options.h"
#include "tools/request.h"
#include "tools/sizes.h"
#include "tools/sweep.h"

namespace collsim {
namespace {

constexpr Option algorithms_option{algorithm_option.name, "A[,B...]", "only these (default: all that apply)"};
constexpr Option schedules_option{schedule_option.name, schedule_option.value_name,
                                  "a schedule file to run beside the algorithms; repeatable", 0, true};
constexpr Option score_option{"score", "S[,S...]", "run these sizes, and rank by the mean algbw over them", 0, true};

Simulation prepare(const Arguments& arguments, const Topology& topology) {
  const Format format = read_format(arguments);
  const std::vector<Bytes> scored_sizes = listed_sizes(arguments.all(score_option));
  const bool scored = !scored_sizes.empty();
  if (scored && !read_sizes(arguments).empty()) {
    throw InputError{"--score lists its own sizes, so leave out --size, -b, -e, -f and -i"};
  }
  RunRequest request = read_request(arguments, topology, default_sweep());
  if (scored && request.collective == Collective::barrier) {
    throw InputError{{"--score"}, "it ranks by bandwidth, and a barrier moves no data; leave it out to compare times"};
  }
  if (scored) request.sizes = scored_sizes;
  const Rerun rerun{.request = request, .schedules = read_all_schedules(arguments, topology, request)};
  const auto simulate = [&topology, arguments, scored, format, rerun] {
    const Comparison comparison = compare(topology, rerun.request, rerun.schedules);
    return answer_of(arguments, format, [&](Format as) { return report_comparison(topology, comparison, scored, as); });
  };
  return {simulate, rerun};
}

}  // namespace

Command compare_command() {
  Command command{
      .name = "compare",
      .operands = {"TOPOLOGY"},
      .summary = "Which algorithm is fastest at each size?",
      .details = "Runs every algorithm that applies, beside any --schedule. With no size, it sweeps 1 KiB to 1 GiB.",
      .examples = {"collsim compare dgx-h100",
                   "collsim compare fat-tree --algorithm ring,rabenseifner --placement random -b 1M -f 4",
                   "collsim compare fat-tree --set leaves=4 --vary spines=4,16 --size 1K,64M",
                   "collsim compare ascend-910b-cut --score 1K,1M,1G"},
      .option_groups = request_options(algorithms_option, {score_option}),
  };
  for (OptionGroup& group : command.option_groups)
    std::ranges::replace(group.options, schedule_option.name, schedules_option, &Option::name);
  return with_sweeps(std::move(command), {.prepare = prepare});
}

}  // namespace collsim
