#include "sim/workload/workload.h"

#include <gmock/gmock.h>

#include "sim/workload/memory.h"
#include "sim/workload/model_blocks.h"
#include "sim/workload/workload_files.h"
#include "tests/support/matchers.h"

namespace collsim {
namespace {

using testing::ElementsAre;
using testing::Optional;

TrainingJob job_in(const std::string& text, const std::vector<Setting>& settings = {}) {
  return parse_workload(text, "job.yaml", settings).jobs.front();
}

double billions(const std::string& name) { return load_workload(name).jobs.front().training.model.parameters() / 1e9; }

TEST(Workloads, BundledModelsHaveTheSizesThatTheyAreKnownBy) {
  EXPECT_NEAR(billions("llama-3.1-8b"), 8.03, 0.01);
  EXPECT_NEAR(billions("llama-3.1-70b"), 70.55, 0.01);
  EXPECT_NEAR(billions("llama-3.1-405b"), 405.85, 0.01);
  EXPECT_NEAR(billions("gpt3-175b"), 175, 0.5);
  EXPECT_NEAR(billions("mixtral-8x7b"), 46.7, 0.05);
  EXPECT_NEAR(billions("mixtral-8x22b"), 141, 0.5);
  EXPECT_NEAR(billions("resnet-50"), 0.0256, 1e-6);
  EXPECT_EQ(workload_files().size(), 7);
}

// Equation 7 of Korthikanti et al. (2022), for each token.
TEST(Workloads, FlopsAreCountedAsMegatronCountsThem) {
  const ModelShape model = load_workload("gpt3-175b").jobs.front().training.model;
  const double h = 12288;
  EXPECT_NEAR(model.flops_per_token(), 72 * 96 * h * h * (1 + 2048 / (6 * h) + 51200 / (12 * h * 96)), 1);
}

TEST(Workloads, AHuggingFaceConfigGivesTheShape) {
  const ModelShape model = job_in(R"({
	"architectures": ["MixtralForCausalLM"], "hidden_act": "silu", "hidden_size": 64, "intermediate_size": 96,
	"max_position_embeddings": 32768, "num_attention_heads": 4, "num_experts_per_tok": 2, "num_hidden_layers": 3,
	"num_key_value_heads": 2, "num_local_experts": 8, "head_dim": null, "rope_scaling": {"factor": 8.0},
	"tie_word_embeddings": false, "vocab_size": 1000
})")
                               .training.model;
  EXPECT_EQ(model.parameters(), 3 * (2 * 64 * 64 + 2 * 64 * 32 + 64 * 8 + 8 * 3 * 64 * 96) + 2 * 1000 * 64);
  EXPECT_EQ(model.seq_len, 8192);
  EXPECT_THAT([] { job_in(R"({"model_type": "resnet"})"); }, is_refused_with("num_hidden_layers"));
}

TEST(Workloads, FamiliesWithKeysOfTheirOwnHaveTheSizesThatTheyAreKnownBy) {
  const auto size_of = [](const std::string& keys) {
    return job_in("{" + keys + "}").training.model.parameters() / 1e9;
  };
  EXPECT_NEAR(size_of("model_type: gpt_bigcode, n_embd: 6144, n_head: 48, n_layer: 40, multi_query: true, "
                      "vocab_size: 49152, activation_function: gelu"),
              15.5, 0.1);
  EXPECT_NEAR(size_of("model_type: falcon, hidden_size: 8192, num_attention_heads: 128, num_kv_heads: 8, "
                      "num_hidden_layers: 60, multi_query: true, new_decoder_architecture: true, vocab_size: 65024"),
              41.3, 0.1);
  EXPECT_NEAR(size_of("model_type: dbrx, d_model: 6144, n_heads: 48, n_layers: 40, vocab_size: 100352, "
                      "tie_word_embeddings: false, attn_config: {kv_n_heads: 8}, "
                      "ffn_config: {ffn_hidden_size: 10752, moe_num_experts: 16, moe_top_k: 4}"),
              132, 0.5);
  EXPECT_NEAR(size_of("model_type: chatglm, hidden_size: 4096, ffn_hidden_size: 13696, num_attention_heads: 32, "
                      "multi_query_attention: true, multi_query_group_num: 2, num_layers: 28, "
                      "padded_vocab_size: 65024, tie_word_embeddings: false"),
              6.2, 0.05);
  EXPECT_NEAR(size_of("model_type: qwen, hidden_size: 4096, intermediate_size: 22016, num_attention_heads: 32, "
                      "num_hidden_layers: 32, vocab_size: 151936, tie_word_embeddings: false"),
              7.7, 0.05);
  EXPECT_TRUE(job_in("{model_type: new, n_layer: 1, n_embd: 8, n_head: 1, vocab_size: 8, hidden_act: SiLU}")
                  .training.model.gated_mlp);
  EXPECT_THAT([&] { size_of("model_type: bart, is_encoder_decoder: true"); }, is_refused_with("encoder"));
}

TEST(Workloads, SettingsWinOverTheJobAndTheJobOverItsModel) {
  const TrainingJob job =
      job_in("model: llama-3.1-8b\nseq_len: 1024\ntp: 2\ntokens: 1.5 B", {{"TP", "4"}, {"nodes", "2"}});
  EXPECT_EQ(job.training.model.hidden, 4096);
  EXPECT_EQ(job.training.model.seq_len, 1024);
  EXPECT_EQ(job.training.layout.tp, 4);
  EXPECT_THAT(job.tokens, Optional(1.5e9));
}

TEST(Workloads, TwoOfTheThreeDegreesSettleTheLayout) {
  EXPECT_TRUE(job_in("model: llama-3.1-8b\ntp: 2").open.contains("recompute"));
  EXPECT_THAT(job_in("model: llama-3.1-8b\ntp: 2\npp: 1\nmicro_batch: auto").open,
              ElementsAre("dp", "global_batch", "micro_batch"));
}

TEST(Workloads, BadInputIsRefusedAtItsLine) {
  EXPECT_THAT([] { job_in("model: llama-3.1-8b\ntpp: 2"); }, is_refused_with("job.yaml:2", "tpp"));
  EXPECT_THAT([] { job_in("model: llama-3.1-8b\ntp: 0"); }, is_refused_with("job.yaml:2", "tp"));
  EXPECT_THAT([] { job_in("model: llama-9"); }, is_refused_with("job.yaml:1", "llama-3.1-70b"));
  EXPECT_THAT([] { job_in("model: resnet-50\ndtype: fp8"); }, is_refused_with("job.yaml:2", "transformer"));
  EXPECT_THAT([] { job_in("model: resnet-50\nmicro_batch: auto"); }, is_refused_with("job.yaml:2", "global_batch"));
  EXPECT_THAT([] { job_in("layers: 2\nheads: 2"); }, is_refused_with("'hidden' is missing"));
  EXPECT_THAT([] { job_in("model: gpt3-175b\nlayer_forward: 1ms"); }, is_refused_with("job.yaml:2", "measured at"));
}

TEST(Layouts, TheEndsOfAPipelineGetFewerLayers) {
  Training training{.model = {.layers = 14}, .layout = {.pp = 4}};
  EXPECT_THAT(layers_of_chunks(training), ElementsAre(3, 4, 4, 3));
  training.model.layers = 15;
  EXPECT_THAT(layers_of_chunks(training), ElementsAre(4, 4, 4, 3));
}

Training gpt3(const ParallelLayout& layout) {
  Training training = load_workload("gpt3-175b").jobs.front().training;
  training.flash_attention = false;
  training.layout = layout;
  return training;
}

// Table 2 of Korthikanti et al. (2022), in units of sbh.
TEST(Memory, ALayerKeepsWhatMegatronKeeps) {
  const auto kept = [](const ParallelLayout& layout) {
    return blocks_of(gpt3(layout), Gpu{Topology{}}).layer.kept.value() / 2048 / 12288;
  };
  const double scores = 5.0 * 96 * 2048 / 12288;
  EXPECT_DOUBLE_EQ(kept({}), 34 + scores);
  EXPECT_DOUBLE_EQ(kept({.tp = 8}), 10 + 24.0 / 8 + scores / 8);
  EXPECT_DOUBLE_EQ(kept({.tp = 8, .sequence_parallel = true}), (34 + scores) / 8);
  EXPECT_DOUBLE_EQ(kept({.tp = 8, .recompute = Recompute::selective, .sequence_parallel = true}), 34.0 / 8);
  EXPECT_DOUBLE_EQ(kept({.tp = 8, .recompute = Recompute::full}), 2);
}

GpuMemory memory_in(const ParallelLayout& layout) {
  const Training training = gpt3(layout);
  const ModelBlocks blocks = blocks_of(training, Gpu{Topology{}});
  return memory_of(training, chunks_of(training, blocks));
}

// Section 4.2.3 of the same: the first stage keeps all the layers' worth, and more if it is interleaved.
TEST(Memory, TheFirstStageKeepsAMicroBatchForEachStage) {
  const Bytes layer = blocks_of(gpt3({}), Gpu{Topology{}}).layer.kept;
  EXPECT_THAT(memory_in({.pp = 8}).activations, IsCloseTo(96 * layer));
  EXPECT_THAT(memory_in({.pp = 8, .virtual_stages = 3}).activations, IsCloseTo(96 * layer * (1 + 7.0 / 24)));
}

// Figure 1 of Rajbhandari et al. (2020). Whole copies of two layers come on top of what is sharded.
TEST(Memory, ShardingDividesWhatZeroDivides) {
  const auto per_parameter = [](Sharding sharding) {
    const GpuMemory memory = memory_in({.dp = 64, .sharding = sharding});
    return (memory.total() - memory.activations).value() / gpt3({}).model.parameters();
  };
  EXPECT_NEAR(per_parameter(Sharding::none), 16, 1e-9);
  EXPECT_NEAR(per_parameter(Sharding::optimizer), 4 + 12.0 / 64, 1e-9);
  EXPECT_NEAR(per_parameter(Sharding::gradients), 2 + 14.0 / 64 + 2 * 2.0 / 96, 1e-3);
  EXPECT_NEAR(per_parameter(Sharding::full), 16.0 / 64 + 4 * 2.0 / 96, 1e-3);
}

}  // namespace
}  // namespace collsim
