#include "sim/workload/job_keys.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "sim/core/quantity_text.h"
#include "sim/topology/yaml/fields.h"

namespace collsim {
namespace {

constexpr int most_layers = 10'000;
constexpr int widest = 1 << 24;
constexpr int most_gpus = 1 << 24;
constexpr int largest_batch = 1 << 26;

/// The default of PyTorch's DistributedDataParallel.
constexpr Bytes usual_bucket = 25_MiB;
constexpr int usual_hybrid_shards = 8;

/// "25.6M", "15T" or "3e11", in powers of ten.
double read_large_number(const yaml::Value& value) {
  constexpr auto suffixes = std::to_array<Named<double>>({{"K", 1e3}, {"M", 1e6}, {"B", 1e9}, {"G", 1e9}, {"T", 1e12}});
  constexpr double most = 1e18;
  std::string_view text = value.text();
  double factor = 1;
  for (const auto& [suffix, power] : suffixes) {
    if (text.size() < 2 || factor > 1 || !same_name(text.substr(text.size() - 1), suffix)) continue;
    text = text.substr(0, text.find_last_not_of(' ', text.size() - 2) + 1);
    factor = power;
  }
  const double number = parse_positive(text, *value.key.text, value.where()) * factor;
  if (number < 1 || number > most)
    throw InputError{value.where(), fmt::format("{} must be from 1 to {:g}", *value.key.text, most)};
  return number;
}

class JobReader {
 public:
  explicit JobReader(const yaml::Value& map) : fields_{map, job_keys()}, job_{.where = map.where()} {}

  TrainingJob read() {
    Training& training = job_.training;
    training.dtype = choice("dtype", precisions, Precision::bf16);
    training.flash_attention = flag("flash_attention").value_or(true);
    training.fp32_gradients = fields_.flag("fp32_gradients");
    training.model = fields_.find("parameters") != nullptr ? totals(training.gradient_bytes()) : transformer();
    training.model.name = text("model", job_.where.source);
    job_.name = text("name", training.model.name);
    read_layout();
    read_details();
    if (training.model.totals) {
      check_keys_of_totals();
    } else {
      check_keys_of_transformer();
    }
    if (training.layout.sharding == Sharding::none && !job_.open.contains("sharding"))
      warn_of_any({"shard_size"}, "sharding is none");
    job_.gpus = count("gpus", most_gpus);
    if (const yaml::Value* ranks = fields_.find("ranks")) {
      job_.ranks_where = ranks->where();
      for (const yaml::Value& item : ranks->is_scalar() ? std::span{ranks, 1} : ranks->items())
        job_.ranks += (job_.ranks.empty() ? "" : ",") + item.text();
    }
    if (const yaml::Value* tokens = fields_.find("tokens")) job_.tokens = read_large_number(*tokens);
    return job_;
  }

 private:
  bool is_auto(std::string_view key) const {
    const yaml::Value* value = fields_.find(key);
    return value != nullptr && same_name(value->text(), "auto");
  }
  const yaml::Value* given(std::string_view key) const { return is_auto(key) ? nullptr : fields_.find(key); }

  std::string text(std::string_view key, const std::string& otherwise) const {
    return fields_.find(key) != nullptr ? fields_.find(key)->text() : otherwise;
  }
  std::optional<int> count(std::string_view key, int most, int least = 1) const {
    return given(key) != nullptr ? std::optional{yaml::read_integer(*given(key), least, most, key)} : std::nullopt;
  }
  std::optional<bool> flag(std::string_view key) const {
    return given(key) != nullptr ? std::optional{fields_.flag(key)} : std::nullopt;
  }
  template <typename Table, typename Choice>
  Choice choice(std::string_view key, const Table& table, Choice otherwise) const {
    return given(key) != nullptr ? yaml::read_choice(*given(key), table, key) : otherwise;
  }
  [[noreturn]] void refuse(std::string_view key, const std::string& cause) const {
    throw InputError{fields_.find(key) != nullptr ? fields_.find(key)->where() : job_.where, cause};
  }

  /// These are not refused, as a sweep or a file of jobs may set one key for several kinds of model.
  void warn_of_any(std::initializer_list<std::string_view> keys, std::string_view reason) const {
    for (const std::string_view key : keys) {
      const yaml::Value* value = given(key);
      if (value != nullptr && value->text() != "0") spdlog::warn("{}: {} has no effect, as {}", job_.name, key, reason);
    }
  }

  void check_keys_of_totals() const {
    const Training& training = job_.training;
    if (training.dtype == Precision::fp8) refuse("dtype", "only a transformer can be timed in fp8; set dtype to bf16");
    if (training.layout.recompute == Recompute::selective)
      refuse("recompute", "only a transformer has attention scores to recompute; set recompute to none or full");
    if (is_auto("micro_batch") && job_.open.contains("global_batch"))
      refuse("micro_batch", "this model's batch follows from micro_batch; give that or global_batch");
    warn_of_any({"hidden", "ffn_hidden", "heads", "kv_heads", "head_dim", "vocab", "seq_len", "gated_mlp",
                 "tied_embeddings", "experts", "experts_per_token", "shared_ffn_hidden", "expert_tp", "flash_attention",
                 "sequence_parallel", "fused_kernels"},
                "the model is no transformer");
  }

  void check_keys_of_transformer() const {
    warn_of_any({"forward_flops", "activations", "bucket"}, "the model is a transformer");
    if (job_.training.model.experts == 0)
      warn_of_any({"experts_per_token", "shared_ffn_hidden", "expert_tp"}, "the model has no experts");
  }

  ModelShape totals(Bytes gradient_bytes) const {
    const ModelTotals totals{read_large_number(fields_.required("parameters")),
                             read_large_number(fields_.required("forward_flops")),
                             read_large_number(fields_.required("activations"))};
    if (fields_.find("layers") != nullptr)
      refuse("layers", "a model has either layers and widths, or parameters and other totals; leave out one of them");
    const yaml::Value* bucket = fields_.find("bucket");
    const double buckets = std::ceil(gradient_bytes * totals.parameters /
                                     (bucket != nullptr ? parse_size(bucket->text(), bucket->where()) : usual_bucket));
    if (buckets > most_layers) refuse("bucket", fmt::format("that is over {} buckets; raise bucket", most_layers));
    return {.layers = static_cast<int>(buckets), .totals = totals};
  }

  ModelShape transformer() const {
    ModelShape model{.layers = yaml::read_count(fields_.required("layers"), most_layers),
                     .hidden = yaml::read_count(fields_.required("hidden"), widest),
                     .heads = yaml::read_count(fields_.required("heads"), widest),
                     .vocab = count("vocab", widest).value_or(51200),
                     .seq_len = count("seq_len", widest).value_or(2048),
                     .gated_mlp = fields_.flag("gated_mlp"),
                     .experts = count("experts", widest, 0).value_or(0),
                     .shared_ffn_hidden = count("shared_ffn_hidden", widest, 0).value_or(0)};
    model.ffn_hidden = count("ffn_hidden", widest).value_or(4 * model.hidden);
    model.kv_heads = count("kv_heads", widest).value_or(model.heads);
    model.head_dim = count("head_dim", widest).value_or((model.hidden + model.heads - 1) / model.heads);
    model.tied_embeddings = flag("tied_embeddings").value_or(!model.gated_mlp);
    model.experts_per_token = count("experts_per_token", widest, 0).value_or(std::min(model.experts, 2));
    if (model.heads % model.kv_heads != 0)
      refuse("kv_heads", fmt::format("kv_heads {} does not divide the {} heads", model.kv_heads, model.heads));
    if (model.experts > 0 && (model.experts_per_token < 1 || model.experts_per_token > model.experts))
      refuse("experts_per_token", fmt::format("experts_per_token must be from 1 to the {} experts", model.experts));
    if (model.experts == 0) model.experts_per_token = 0;
    return model;
  }

  void read_layout() {
    ParallelLayout& layout = job_.training.layout;
    layout = {.tp = count("tp", most_gpus).value_or(1),
              .pp = count("pp", most_gpus).value_or(1),
              .dp = count("dp", most_gpus).value_or(1),
              .cp = count("cp", most_gpus).value_or(1),
              .ep = count("ep", most_gpus).value_or(1),
              .virtual_stages = count("virtual_stages", most_layers).value_or(1),
              .micro_batch = count("micro_batch", largest_batch).value_or(1),
              .recompute = choice("recompute", recomputes, Recompute::none),
              .sequence_parallel = flag("sequence_parallel").value_or(false),
              .sharding = choice("sharding", shardings, Sharding::none)};
    if (1.0 * layout.tp * layout.pp * layout.dp * layout.cp > most_gpus)
      refuse("dp", fmt::format("tp x pp x dp x cp is over {} GPUs", most_gpus));
    job_.training.global_batch = count("global_batch", largest_batch).value_or(1);

    const auto is_given = [&](std::string_view key) { return given(key) != nullptr; };
    const bool has_layout =
        job_.training.model.totals || std::ranges::count_if(std::array{"tp", "pp", "dp"}, is_given) >= 2;
    for (const char* key :
         {"tp", "pp", "cp", "ep", "virtual_stages", "micro_batch", "recompute", "sequence_parallel", "sharding"}) {
      if (is_auto(key) || (!has_layout && !is_given(key))) job_.open.insert(key);
    }
    // Any two of the three give the third.
    for (const char* key : {"tp", "pp", "dp", "global_batch"}) {
      if (!is_given(key)) job_.open.insert(key);
    }
  }

  void read_details() {
    Training& training = job_.training;
    training.given_expert_tp = count("expert_tp", most_gpus);
    training.given_overlap = flag("overlap");
    training.given_fused_kernels = flag("fused_kernels");
    training.given_shard_size = count("shard_size", most_gpus);
    if (!training.given_shard_size && same_name(text("sharding", ""), "hybrid"))
      training.given_shard_size = usual_hybrid_shards;
    for (const yaml::Value& item : fields_.items("stage_layers"))
      training.stage_layers.push_back(yaml::read_integer(item, 0, most_layers, "a stage's layers"));

    const yaml::Value* forward = fields_.find("layer_forward");
    const yaml::Value* backward = fields_.find("layer_backward");
    if (forward == nullptr && backward == nullptr) return;
    const Duration time = read_layer_time(fields_.required("layer_forward"));
    training.measured = {time, backward != nullptr ? read_layer_time(*backward) : 2 * time};
    for (const char* key : {"tp", "cp", "micro_batch"}) {
      if (job_.open.contains(key) && !training.model.totals)
        refuse("layer_forward", fmt::format("a layer's time holds for one {0}; give the {0} it was measured at", key));
    }
  }

  static Duration read_layer_time(const yaml::Value& value) {
    constexpr Duration longest{100};
    const Duration time = yaml::read_time(value);
    if (time < 1_ns || time > longest) throw InputError{value.where(), "a layer's time must be from 1 ns to 100 s"};
    return time;
  }

  yaml::Fields fields_;
  TrainingJob job_;
};

}  // namespace

std::initializer_list<std::string_view> job_keys() {
  // clang-format off
  static const std::initializer_list<std::string_view> keys{
      "model", "layers", "hidden", "ffn_hidden", "heads", "kv_heads", "vocab", "seq_len", "gated_mlp", "experts",
      "experts_per_token", "dtype", "tp", "pp", "dp", "cp", "ep", "virtual_stages", "micro_batch", "global_batch",
      "recompute", "sequence_parallel", "sharding", "flash_attention",
      "head_dim", "tied_embeddings", "shared_ffn_hidden", "parameters", "forward_flops", "activations", "bucket",
      "expert_tp", "shard_size", "stage_layers", "overlap", "fp32_gradients", "layer_forward", "layer_backward",
      "fused_kernels", "tokens", "gpus", "ranks", "name", "description"};
  // clang-format on
  return keys;
}

void put(yaml::Value& map, std::string_view key, yaml::Value value, yaml::Reader& reader) {
  if (yaml::Value* entry = map.find(key)) return entry->become(std::move(value));
  value.key = value.word;
  value.key.text = reader.scalar(std::string{key}, "").word.text;
  map.children.push_back(std::move(value));
}

TrainingJob read_job(const yaml::Value& map) { return JobReader{map}.read(); }

}  // namespace collsim
