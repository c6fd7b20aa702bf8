#include "sim/formats/traces/simai_workload.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/formats/text.h"
#include "sim/formats/traces/unpacked_file.h"

namespace collsim::traces {
namespace {

using importing::Line;
using importing::words_of;
using Kind = Operation::Kind;

constexpr Bytes largest_workload = 64_MiB;
constexpr std::size_t layer_fields = 12;
constexpr int main_stream = 0;
constexpr int gradient_stream = 1;

/// The collectives that each word runs, in turn.
struct CallWord {
  std::string_view name;
  std::array<std::optional<Collective>, 2> collectives;
};

constexpr auto call_words = std::to_array<CallWord>({
    {"NONE", {}},
    {"ALLREDUCE", {Collective::all_reduce}},
    {"ALLGATHER", {Collective::all_gather}},
    {"REDUCESCATTER", {Collective::reduce_scatter}},
    {"ALLTOALL", {Collective::all_to_all}},
    {"ALLREDUCEALLTOALL", {Collective::all_reduce, Collective::all_to_all}},
    {"BROADCAST", {Collective::broadcast}},
});

enum class Parallelism : std::uint8_t { tensor, data, expert, expert_data };

/// A computation, then collectives.
using Phase = std::vector<Operation>;

struct Layer {
  Phase forward;
  Phase input_gradient;
  Phase weight_gradient;
  Duration update;
};

std::string in_capitals(std::string_view word) { return boost::to_upper_copy(std::string{word}); }

/// The line that starts with the policy. A bare word must have the count of layers below it.
std::span<const Line>::iterator find_header(std::span<const Line> lines) {
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const std::string policy = in_capitals(importing::first_word(line->text));
    const bool is_bare =
        policy == "MICRO" || policy == "DATA" || policy == "MODEL" || policy == "DISTRIBUTED_INFERENCE";
    const bool has_count = line + 1 != lines.end() && importing::number_in(line[1].text);
    if (has_count ? is_bare || policy.starts_with("HYBRID_")
                  : policy.starts_with("HYBRID_TRANSFORMER") && line == lines.begin())
      return line;
  }
  return lines.end();
}

class Reader {
 public:
  Reader(const std::string& path, int usual_ranks) : trace_{.path = path}, ranks_{usual_ranks} {}

  RankTrace read(std::span<const Line> lines) && {
    read_header(lines.front());
    if (lines.size() < 2) refuse("the file ends before the count of layers");
    line_ = lines[1].number;
    const auto count =
        static_cast<std::size_t>(parse_integer(lines[1].text, 1, most_operations, "the count of layers", where()));
    lines = lines.subspan(2);
    if (lines.size() < count)
      refuse(fmt::format("there should be {} layers, and the file ends after {}", count, lines.size()));
    if (lines.size() > count)
      trace_.notes.push_back(
          fmt::format("the lines from {} on are past the count of layers, and are left out", lines[count].number));
    for (const Line& line : lines.first(count)) layers_.push_back(layer_of(line));

    for (const Layer& layer : layers_) run(layer.forward);
    for (auto index = static_cast<int>(count) - 1; index >= 0; --index) run_backward(index);
    return std::move(trace_);
  }

 private:
  Location where() const { return {trace_.path, line_}; }
  [[noreturn]] void refuse(std::string_view cause) const { throw InputError{where(), cause}; }

  void read_header(const Line& line) {
    line_ = line.number;
    const std::string text = in_capitals(line.text);
    const std::vector<std::string_view> words = words_of(text, " :");
    const auto value = [&](std::string_view key, int least, std::ptrdiff_t offset = 1) -> std::optional<int> {
      const auto found = std::ranges::find(words, in_capitals(key));
      if (found == words.end()) return std::nullopt;
      if (words.end() - found <= offset) refuse(fmt::format("the line ends before the value of {}", key));
      return static_cast<int>(parse_integer(found[offset], least, most_ranks, key, where()));
    };
    const auto layers = [&](std::string_view key) {
      std::set<int> listed;
      for (int place = 0; place < value(key, 0).value_or(0); ++place) listed.insert(*value(key, 0, 2 + place));
      return listed;
    };
    if (!value("all_gpus", 1)) trace_.notes.emplace_back("the file has no `all_gpus`, so the job takes every rank");
    ranks_ = value("all_gpus", 1).value_or(ranks_);
    trace_.job_ranks = ranks_;
    tensor_ = value("model_parallel_NPU_group", 1).value_or(words.front() == "MODEL" ? ranks_ : 1);
    expert_ = value("ep", 1).value_or(1);
    checkpoints_ = layers("checkpoints");
    recomputed_from_ = layers("checkpoint_initiates");
    const int stages = value("pp", 1).value_or(1);
    if (ranks_ % (std::int64_t{tensor_} * stages) != 0) {
      refuse(
          fmt::format("{} ranks don't divide into {} tensor-parallel ranks in each of {} stages; change all_gpus or, "
                      "without it, the topology",
                      ranks_, tensor_, stages));
    }
    data_ = ranks_ / tensor_ / stages;
    if (stages > 1) {
      trace_.notes.push_back(fmt::format(
          "the layers are those of one of {} stages; the pipeline's bubble and its sends (`pp_comm`) are left out",
          stages));
    }
  }

  double number(std::string_view word, std::string_view what, double most) const {
    double value = 0;
    const auto [rest, error] = std::from_chars(word.begin(), word.end(), value);
    if (error != std::errc{} || rest != word.end() || !(value >= 0 && value <= most))
      refuse(fmt::format("{} is '{}'; it must be a number from 0 to {}", what, word, most));
    return value;
  }

  Duration time_of(std::string_view word) const {
    return Duration{number(word, "a time in ns", longest_operation / 1_ns) / 1e9};
  }

  /// Ranks are numbered along the tensor-parallel group first, then the data-parallel one, then the stages.
  std::int32_t group_of(Parallelism parallelism) {
    const auto [entry, is_new] = groups_.try_emplace(parallelism, trace_.groups.size());
    if (!is_new) return entry->second;
    if (parallelism >= Parallelism::expert && data_ % expert_ != 0)
      refuse(fmt::format("ep is {}, which does not divide the {} data-parallel ranks", expert_, data_));
    std::pair shape{1, tensor_};
    if (parallelism == Parallelism::data) shape = {tensor_, data_};
    if (parallelism == Parallelism::expert) shape = {tensor_, expert_};
    if (parallelism == Parallelism::expert_data) shape = {tensor_ * expert_, data_ / expert_};
    trace_.groups.push_back({.ranks = strided_ranks(0, shape.first, shape.second)});
    return entry->second;
  }

  Phase phase_of(std::span<const std::string_view> words, Parallelism parallelism) {
    std::string name = in_capitals(words[1]);
    for (const auto& [suffix, named] :
         {Named<Parallelism>{"_DP_EP", Parallelism::expert_data}, Named<Parallelism>{"_EP", Parallelism::expert}}) {
      if (!name.ends_with(suffix)) continue;
      name.resize(name.size() - suffix.size());
      parallelism = named;
    }
    Phase phase{{.stream = main_stream, .duration = time_of(words[0])}};
    const Bytes size{number(words[2], "a size in bytes", largest_call.value())};
    for (const std::optional<Collective> collective : row_named(call_words, name, "collective", where()).collectives) {
      if (!collective || size == Bytes{}) continue;
      phase.push_back({.kind = Kind::collective,
                       .collective = *collective,
                       .group = group_of(parallelism),
                       .stream = main_stream,
                       .size = size});
    }
    return phase;
  }

  Layer layer_of(const Line& line) {
    line_ = line.number;
    const std::vector<std::string_view> words = words_of(line.text);
    if (words.size() != layer_fields)
      refuse(fmt::format("a layer has {} fields, and this line has {}", layer_fields, words.size()));
    const std::span fields{words};
    return {phase_of(fields.subspan(2), Parallelism::tensor), phase_of(fields.subspan(5), Parallelism::tensor),
            phase_of(fields.subspan(8), Parallelism::data), time_of(words.back())};
  }

  void run(const Phase& phase) {
    for (const Operation& operation : phase) trace_.add(operation);
    check_trace_size(trace_.operations.size(), 0, trace_.path);
  }

  void run_backward(int index) {
    if (const auto next = checkpoints_.upper_bound(index);
        recomputed_from_.contains(index) && next != checkpoints_.begin()) {
      for (int again = *std::prev(next); again <= index; ++again) run(layers_[again].forward);
    }
    const Layer& layer = layers_[index];
    run(layer.input_gradient);
    // The weights' collectives and their update overlap the layers that follow.
    const std::array computed{trace_.add(layer.weight_gradient.front())};
    for (Operation call : std::span{layer.weight_gradient}.subspan(1)) {
      call.stream = gradient_stream;
      trace_.add(call, computed);
    }
    if (layer.weight_gradient.size() > 1) trace_.add({.stream = gradient_stream, .duration = layer.update});
  }

  RankTrace trace_;
  int line_ = 0;
  int ranks_;
  int tensor_ = 1;
  int data_ = 1;
  int expert_ = 1;
  std::set<int> checkpoints_;
  std::set<int> recomputed_from_;
  std::map<Parallelism, std::int32_t> groups_;
  std::vector<Layer> layers_;
};

}  // namespace

bool starts_like_simai_workload(std::string_view head) {
  const std::string text = importing::cleaned(head);
  const std::vector<Line> lines = importing::lines_of(text);
  return find_header(lines) != std::span{lines}.end();
}

RankTrace read_simai_workload(const std::string& path, int usual_ranks) {
  const std::string text = importing::cleaned(UnpackedFile{path, largest_workload}.rest());
  const std::vector<Line> lines = importing::lines_of(text);
  const auto above = find_header(lines) - std::span<const Line>{lines}.begin();
  if (above == std::ssize(lines)) throw InputError{{path}, "no line names a policy, such as HYBRID_TRANSFORMER"};
  return Reader{path, usual_ranks}.read(std::span{lines}.subspan(above));
}

}  // namespace collsim::traces
