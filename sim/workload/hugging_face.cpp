#include "sim/workload/hugging_face.h"

#include <algorithm>
#include <limits>

#include <spdlog/spdlog.h>

#include "sim/topology/yaml/fields.h"
#include "sim/workload/job_keys.h"

namespace collsim {
namespace {

/// Models are stretched to their longest context only at the end of their training.
constexpr int longest_usual_sequence = 8192;

class Config {
 public:
  Config(const yaml::Value& config, yaml::Reader& reader)
      : config_{config}, reader_{reader}, shape_{.word = config.word, .shape = yaml::Shape::map} {}

  yaml::Value shape() {
    require("layers", {"num_hidden_layers", "n_layer", "n_layers", "num_layers"});
    require("hidden", {"hidden_size", "n_embd", "d_model", "n_embed"});
    require("heads", {"num_attention_heads", "n_head", "n_heads"});
    take("ffn_hidden", {"moe_intermediate_size", "intermediate_size", "n_inner", "ffn_dim", "ffn_hidden_size"});
    take("kv_heads", {"num_key_value_heads", "num_kv_heads"});
    take("head_dim", {"head_dim"});
    take("vocab", {"vocab_size"});
    take("experts", {"num_local_experts", "num_experts", "n_routed_experts"});
    take("experts_per_token", {"num_experts_per_tok"});
    take("shared_ffn_hidden", {"shared_expert_intermediate_size"});
    // A saved file leaves this out where it is true.
    if (!take("tied_embeddings", {"tie_word_embeddings"})) set("tied_embeddings", "true");
    set("gated_mlp", is_gated() ? "true" : "false");
    if (const int longest = number({"max_position_embeddings", "n_positions", "max_seq_len"}))
      set("seq_len", std::to_string(std::min(longest, longest_usual_sequence)));
    if (const std::int64_t shared = number({"n_shared_experts"}))
      set("shared_ffn_hidden", std::to_string(shared * number({"moe_intermediate_size"})));

    const std::string source = config_.where().source;
    if (number({"kv_lora_rank"}) > 0) spdlog::warn("{}: latent attention is timed as plain attention", source);
    if (number({"first_k_dense_replace"}) > 0) spdlog::warn("{}: its dense layers are timed with experts", source);
    return shape_;
  }

 private:
  using Names = std::initializer_list<std::string_view>;

  const yaml::Value* first_of(Names names) const {
    for (const std::string_view name : names) {
      if (const yaml::Value* value = config_.find(name); value != nullptr && value->is_scalar()) return value;
    }
    return nullptr;
  }

  /// 0 if there is none.
  int number(Names names) const {
    const yaml::Value* value = first_of(names);
    return value != nullptr ? yaml::read_integer(*value, 0, std::numeric_limits<int>::max(), *value->key.text) : 0;
  }

  std::string text(Names names) const { return first_of(names) != nullptr ? first_of(names)->text() : ""; }

  /// No key says so. The families with SiLU have a gate, and of those with GELU, Gemma.
  bool is_gated() const {
    const std::string activation = text({"hidden_act", "hidden_activation", "activation_function"});
    return activation == "silu" || activation == "swish" || activation.ends_with("glu") ||
           text({"model_type"}).starts_with("gemma");
  }

  bool take(std::string_view key, Names names) {
    const yaml::Value* value = first_of(names);
    if (value != nullptr) put(shape_, key, *value, reader_);
    return value != nullptr;
  }

  void require(std::string_view key, Names names) {
    if (take(key, names)) return;
    throw InputError{config_.where(),
                     fmt::format("'{}' is missing; only transformers can be read from a config.json", *names.begin())};
  }

  void set(std::string_view key, const std::string& text) {
    put(shape_, key, reader_.scalar(text, config_.where().source), reader_);
  }

  const yaml::Value& config_;
  yaml::Reader& reader_;
  yaml::Value shape_;
};

}  // namespace

bool is_hugging_face(const yaml::Value& document) {
  return std::ranges::any_of(std::array{"model_type", "architectures", "hidden_size"},
                             [&](const char* key) { return document.find(key) != nullptr; });
}

yaml::Value from_hugging_face(const yaml::Value& document, yaml::Reader& reader) {
  // A model that also sees pictures keeps its language model apart.
  const yaml::Value* language = document.find("text_config");
  return Config{language != nullptr && language->shape == yaml::Shape::map ? *language : document, reader}.shape();
}

}  // namespace collsim
