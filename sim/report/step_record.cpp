#include "sim/report/step_record.h"

#include <cmath>

namespace collsim {

Json record_of(const StepResult& result) {
  const Training& training = result.training;
  const ParallelLayout& layout = training.layout;
  const std::optional<double> days = result.days();
  Json record{{"job", result.job},
              {"step_s", result.step.value()},
              {"tokens_per_s", result.tokens_per_second()},
              {"mfu", result.mfu},
              {"days", days ? Json(*days) : Json{}},
              {"gpus", layout.gpus()},
              {"tp", layout.tp},
              {"pp", layout.pp},
              {"dp", layout.dp},
              {"cp", layout.cp},
              {"ep", layout.ep},
              {"virtual_stages", layout.virtual_stages},
              {"micro_batch", layout.micro_batch},
              {"global_batch", training.global_batch},
              {"recompute", name_of(recomputes, layout.recompute)},
              {"sequence_parallel", layout.sequence_parallel},
              {"sharding", name_of(shardings, layout.sharding)},
              {"shard_size", dense_copies(training).shards},
              {"dtype", name_of(precisions, training.dtype)},
              {"overlap", training.overlaps()},
              {"fused_kernels", training.has_fused_kernels()},
              {"compute_s", result.split.compute.value()},
              {"bubble_s", result.split.bubble.value()}};
  for (const auto& [name, axis] : axes) record[std::string{name} + "_s"] = result.split.on(axis).value();
  const auto whole = [](Bytes size) { return json_of(Bytes{std::round(size.value())}); };
  record.update({{"memory_bytes", whole(result.memory.total())},
                 {"weights_bytes", whole(result.memory.weights)},
                 {"gradients_bytes", whole(result.memory.gradients)},
                 {"optimizer_bytes", whole(result.memory.optimizer)},
                 {"activations_bytes", whole(result.memory.activations)},
                 {"parameters", training.model.parameters()}});
  if (result.alone) record.update({{"alone_s", result.alone->value()}, {"slowdown", result.step / *result.alone}});
  return record;
}

}  // namespace collsim
