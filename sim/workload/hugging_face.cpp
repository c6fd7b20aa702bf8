#include "sim/workload/hugging_face.h"

#include <algorithm>
#include <limits>
#include <vector>

#include <boost/algorithm/string/predicate.hpp>
#include <spdlog/spdlog.h>

#include "sim/topology/yaml/fields.h"
#include "sim/workload/job_keys.h"

namespace collsim {
namespace {

/// Models are stretched to their longest context only at the end of their training.
constexpr int longest_usual_sequence = 8192;

class Config {
 public:
  Config(const yaml::Value& document, yaml::Reader& reader)
      : reader_{reader}, shape_{.word = document.word, .shape = yaml::Shape::map} {
    // A model that also sees pictures keeps its language model apart, and DBRX the parts of a layer.
    for (const yaml::Value* section :
         {document.find("text_config"), &document, document.find("attn_config"), document.find("ffn_config")}) {
      if (section != nullptr && section->shape == yaml::Shape::map) sections_.push_back(section);
    }
  }

  yaml::Value shape() {
    if (is_true("is_encoder_decoder"))
      throw InputError{shape_.where(),
                       "this model has an encoder and a decoder; only one stack of layers can be timed"};
    require("layers", {"num_hidden_layers", "n_layer", "n_layers", "num_layers"});
    require("hidden", {"hidden_size", "n_embd", "d_model", "n_embed"});
    read_attention();
    read_mlp();
    read_experts();
    if (!take("vocab", {"vocab_size", "padded_vocab_size"}))
      warn("it has no vocab_size, so the usual one is taken unless vocab is set");
    // A saved file leaves this out where it is true.
    if (!take("tied_embeddings", {"tie_word_embeddings"})) set("tied_embeddings", "true");
    if (const int longest = number({"max_position_embeddings", "n_positions", "max_seq_len", "seq_length"}))
      set("seq_len", std::to_string(std::min(longest, longest_usual_sequence)));
    return shape_;
  }

 private:
  using Names = std::initializer_list<std::string_view>;

  void read_attention() {
    require("heads", {"num_attention_heads", "n_head", "n_heads"});
    take("head_dim", {"head_dim", "kv_channels"});
    take("kv_heads", {"num_key_value_heads", "num_kv_heads", "n_head_kv", "kv_n_heads"});
    if (is_true("multi_query_attention")) take("kv_heads", {"multi_query_group_num"});
    // StarCoder and the first Falcons have one, whatever num_kv_heads says.
    if (is_true("multi_query") && !is_true("new_decoder_architecture")) set("kv_heads", "1");
    if (number({"kv_lora_rank"}) > 0) warn("latent attention is timed as plain attention");
  }

  void read_mlp() {
    take("ffn_hidden", {"moe_intermediate_size", "intermediate_size", "n_inner", "ffn_dim", "ffn_hidden_size"});
    set("gated_mlp", is_gated() ? "true" : "false");
    // The first Qwen counts the gate in this width.
    if (is_one_of({"qwen"})) set("ffn_hidden", std::to_string(number({"intermediate_size"}) / 2));
  }

  void read_experts() {
    if (!take("experts", {"num_local_experts", "num_experts", "n_routed_experts", "moe_num_experts"})) return;
    take("experts_per_token", {"num_experts_per_tok", "moe_top_k", "moe_topk", "moe_k"});
    take("shared_ffn_hidden", {"shared_expert_intermediate_size", "shared_intermediate_size"});
    if (is_one_of({"llama4", "llama4_text"})) take("shared_ffn_hidden", {"intermediate_size"});
    if (const std::int64_t shared = number({"n_shared_experts"}))
      set("shared_ffn_hidden", std::to_string(shared * number({"moe_intermediate_size"})));

    if (number({"first_k_dense_replace"}) > 0) warn("its dense layers are timed with experts");
    const int period = number({"interleave_moe_layer_step", "decoder_sparse_step", "expert_layer_period"});
    if (period > 1)
      warn(fmt::format("one layer in {} has experts, but all are timed with them, so the model is too large", period));
  }

  const yaml::Value* first_of(Names names) const {
    for (const yaml::Value* section : sections_) {
      for (const std::string_view name : names) {
        if (const yaml::Value* value = section->find(name); value != nullptr && value->is_scalar()) return value;
      }
    }
    return nullptr;
  }

  /// 0 if there is none.
  int number(Names names) const {
    const yaml::Value* value = first_of(names);
    return value != nullptr ? yaml::read_integer(*value, 0, std::numeric_limits<int>::max(), *value->key.text) : 0;
  }

  std::string text(Names names) const { return first_of(names) != nullptr ? first_of(names)->text() : ""; }

  bool is_true(std::string_view name) const { return same_name(text({name}), "true"); }

  bool is_one_of(Names families) const { return std::ranges::count(families, text({"model_type"})) > 0; }

  /// No key says so. The families with SiLU have a gate, as have Gemma and some that name no activation.
  bool is_gated() const {
    if (text({"model_type"}).starts_with("gemma") || is_one_of({"chatglm", "dbrx", "qwen"})) return true;
    const std::string activation = text({"hidden_act", "hidden_activation", "activation_function", "activation"});
    const auto holds = [&](const char* part) { return boost::icontains(activation, part); };
    if (holds("silu") || holds("swish") || holds("glu")) return true;
    if (!holds("gelu") && !holds("relu") && !is_one_of({"bloom", "falcon", "mpt"}))
      warn("it names no activation that is known here, so its MLP has no gate unless gated_mlp is set");
    return false;
  }

  void warn(std::string_view doubt) const { spdlog::warn("{}: {}", shape_.where().source, doubt); }

  bool take(std::string_view key, Names names) {
    const yaml::Value* value = first_of(names);
    if (value != nullptr) put(shape_, key, *value, reader_);
    return value != nullptr;
  }

  void require(std::string_view key, Names names) {
    if (take(key, names)) return;
    throw InputError{shape_.where(),
                     fmt::format("'{}' is missing; only transformers can be read from a config.json", *names.begin())};
  }

  void set(std::string_view key, const std::string& text) {
    put(shape_, key, reader_.scalar(text, shape_.where().source), reader_);
  }

  yaml::Reader& reader_;
  yaml::Value shape_;
  std::vector<const yaml::Value*> sections_;  // A key is looked for in this order.
};

}  // namespace

bool is_hugging_face(const yaml::Value& document) {
  return std::ranges::any_of(std::array{"model_type", "architectures", "hidden_size"},
                             [&](const char* key) { return document.find(key) != nullptr; });
}

yaml::Value from_hugging_face(const yaml::Value& document, yaml::Reader& reader) {
  return Config{document, reader}.shape();
}

}  // namespace collsim
