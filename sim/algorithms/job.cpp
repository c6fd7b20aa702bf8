#include "sim/algorithms/job.h"

#include "sim/cost/demand.h"
#include "sim/cost/pipeline.h"
#include "sim/schedule/builder.h"

namespace collsim {

Plan on_channels(const Pattern& pattern, std::vector<Channel> channels) {
  return [program = std::make_shared<const Program>(build(pattern)), channels = std::move(channels)](Bytes size) {
    Schedule schedule;
    for (const Channel& channel : channels) {
      schedule.parts.push_back({program, channel, size / static_cast<double>(channels.size())});
    }
    return schedule;
  };
}

Plan in_chunks(const Job& job, Plan plan, int stages) {
  const Demand per_byte = demand_of(job.network, plan(1_B));
  return [per_byte, plan = std::move(plan), stages](Bytes size) {
    Schedule schedule = plan(size);
    const int chunks = best_chunk_count({stages, per_byte.longest_latency, per_byte.busiest * size.value()});
    for (Part& part : schedule.parts) part.chunks = chunks;
    return schedule;
  };
}

Plan in_order(const Job& job, const Pattern& pattern) {
  return on_channels(pattern, std::vector(job.channels, Channel{{job.group.begin(), job.group.end()}}));
}

}  // namespace collsim
