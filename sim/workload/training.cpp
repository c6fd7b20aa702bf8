#include "sim/workload/training.h"

#include <numeric>

#include <fmt/format.h>

namespace collsim {
namespace {

using Misfit = std::optional<std::string>;

Copies copies_of(const Training& training, int stride) {
  const int count = training.layout.stage_gpus() / stride;
  const int shards =
      training.layout.sharding == Sharding::none ? 1 : std::gcd(count, training.given_shard_size.value_or(count));
  return {stride, shards, count / shards};
}

Misfit tensor_misfit(const ModelShape& model, const ParallelLayout& layout) {
  if (model.heads % layout.tp != 0)
    return fmt::format("tp {} does not divide the {} heads; choose a tp that does", layout.tp, model.heads);
  if (model.kv_heads % layout.tp != 0 && layout.tp % model.kv_heads != 0)
    return fmt::format("tp {} neither divides the {} kv_heads nor is a multiple of them", layout.tp, model.kv_heads);
  if (model.ffn_hidden % layout.tp != 0)
    return fmt::format("tp {} does not divide ffn_hidden {}; choose a tp that does", layout.tp, model.ffn_hidden);
  if (model.seq_len % layout.cp != 0)
    return fmt::format("cp {} does not divide seq_len {}; choose a cp that does", layout.cp, model.seq_len);
  return {};
}

Misfit expert_misfit(const Training& training) {
  const ParallelLayout& layout = training.layout;
  const int experts = training.model.experts;
  if (experts == 0)
    return layout.ep == 1 ? Misfit{} : fmt::format("ep is {}, and the model has no experts; set ep to 1", layout.ep);
  if (experts % layout.ep != 0)
    return fmt::format("ep {} does not divide the {} experts; choose an ep that does", layout.ep, experts);
  if (layout.stage_gpus() % (std::int64_t{layout.ep} * training.expert_tp()) != 0) {
    return fmt::format("ep {} x expert_tp {} does not divide the {} GPUs of a stage (tp x cp x dp); lower ep or pp",
                       layout.ep, training.expert_tp(), layout.stage_gpus());
  }
  return {};
}

Misfit pipeline_misfit(const Training& training) {
  const ParallelLayout& layout = training.layout;
  const int layers = training.model.layers;
  const std::vector<int>& listed = training.stage_layers;
  if (layout.pp == 1 && layout.virtual_stages > 1) return "virtual_stages needs a pipeline; raise pp, or set it to 1";
  // The embedding and the loss may each have a chunk to themselves.
  if (std::int64_t{layout.pp} * layout.virtual_stages > layers + 2) {
    return fmt::format("pp {} x virtual_stages {} makes more chunks than {} layers can fill; lower one of them",
                       layout.pp, layout.virtual_stages, layers);
  }
  if (listed.empty()) return {};
  if (std::ssize(listed) != layout.chunks()) {
    return fmt::format("stage_layers has {} entries; it needs pp x virtual_stages = {}", listed.size(),
                       layout.chunks());
  }
  if (const std::int64_t sum = std::accumulate(listed.begin(), listed.end(), std::int64_t{0}); sum != layers)
    return fmt::format("stage_layers adds up to {}, and the model has {} layers", sum, layers);
  return {};
}

Misfit data_misfit(const Training& training) {
  const ParallelLayout& layout = training.layout;
  const std::int64_t at_once = std::int64_t{layout.dp} * layout.micro_batch;
  if (training.global_batch % at_once != 0) {
    return fmt::format("dp {} x micro_batch {} does not divide global_batch {}; a global_batch of {} would do",
                       layout.dp, layout.micro_batch, training.global_batch,
                       (training.global_batch / at_once + 1) * at_once);
  }
  const int holders = layout.dp * layout.cp;
  const int shard_size = training.given_shard_size.value_or(holders);
  if (shard_size < holders && holders % shard_size != 0)
    return fmt::format("shard_size {} does not divide dp x cp = {}; choose one that does", shard_size, holders);
  return {};
}

}  // namespace

Copies dense_copies(const Training& training) { return copies_of(training, training.layout.tp); }

Copies expert_copies(const Training& training) {
  return copies_of(training, training.model.experts > 0 ? training.layout.ep * training.expert_tp() : 1);
}

std::vector<int> layers_of_chunks(const Training& training) {
  if (!training.stage_layers.empty()) return training.stage_layers;
  const int chunks = training.layout.chunks();
  const int most = (training.model.layers + chunks - 1) / chunks;
  std::vector<int> layers(chunks, most);
  int surplus = most * chunks - training.model.layers;
  if (surplus >= 2) {
    --layers.front();
    --surplus;
  }
  for (int chunk = chunks - surplus; chunk < chunks; ++chunk) --layers[chunk];
  return layers;
}

std::optional<std::string> misfit_of(const Training& training) {
  const ParallelLayout& layout = training.layout;
  if (training.model.totals && layout.gpus() != layout.dp)
    return "a model that is given by its totals can only be data parallel; set tp, pp and cp to 1";
  if (Misfit misfit = tensor_misfit(training.model, layout)) return misfit;
  if (Misfit misfit = expert_misfit(training)) return misfit;
  if (Misfit misfit = pipeline_misfit(training)) return misfit;
  return data_misfit(training);
}

}  // namespace collsim
