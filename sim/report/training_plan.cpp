#include "sim/report/training_plan.h"

#include <fmt/format.h>

#include "sim/analysis/plan/measured_gpus.h"
#include "sim/core/escaping.h"
#include "sim/core/quantity_text.h"
#include "sim/report/result_parts.h"
#include "sim/report/step_record.h"
#include "sim/report/text_table.h"
#include "sim/report/topology_report.h"

namespace collsim {
namespace {

/// "70.6 billion".
std::string in_words(double number) {
  for (const auto& [word, power] : {std::pair{"trillion", 1e12}, {"billion", 1e9}, {"million", 1e6}}) {
    if (number >= power) return fmt::format("{:.4g} {}", number / power, word);
  }
  return fmt::format("{:.0f}", number);
}

std::string days_text(double days) { return days >= 100 ? fmt::format("{:.0f}", days) : fmt::format("{:.3g}", days); }
std::string mfu_text(const StepResult& result) { return fmt::format("{:.1f}%", 100 * result.mfu); }

std::string sharding_text(const Training& training) {
  const Sharding sharding = training.layout.sharding;
  const Copies copies = dense_copies(training);
  const std::string name{name_of(shardings, sharding)};
  return sharding != Sharding::none && copies.replicas > 1 ? fmt::format("{} over {}", name, copies.shards) : name;
}

std::string layout_table(const std::vector<StepResult>& results) {
  const bool has_jobs = results.front().alone.has_value();
  std::vector<std::string> header{"tp", "pp",        "dp",       "cp",   "ep",  "virtual", "micro",
                                  "sp", "recompute", "sharding", "step", "MFU", "memory",  "days"};
  std::vector alignments(header.size(), Align::right);
  if (has_jobs) {
    header.insert(header.begin(), "job");
    header.insert(header.end(), {"alone", "slowdown"});
    alignments.resize(header.size(), Align::right);
    alignments.front() = Align::left;
  }
  TextTable table{alignments};
  table.add_row(header);
  for (const StepResult& result : results) {
    const ParallelLayout& layout = result.training.layout;
    std::vector<std::string> row;
    if (has_jobs) row.push_back(result.job);
    for (const int count :
         {layout.tp, layout.pp, layout.dp, layout.cp, layout.ep, layout.virtual_stages, layout.micro_batch})
      row.push_back(std::to_string(count));
    const std::optional<double> days = result.days();
    row.insert(row.end(), {layout.sequence_parallel ? "yes" : "no", std::string{name_of(recomputes, layout.recompute)},
                           sharding_text(result.training), readable(result.step), mfu_text(result),
                           readable(result.memory.total()), days ? days_text(*days) : "-"});
    if (const std::optional<Duration> alone = result.alone)
      row.insert(row.end(), {readable(*alone), fmt::format("{:.3f}x", result.step / *alone)});
    table.add_row(row);
  }
  return table.text();
}

std::string split_table(const StepResult& result) {
  TextTable table{{Align::left, Align::left, Align::right, Align::right}};
  const auto add = [&](const std::string& what, Duration time) {
    if (time > result.step * 1e-6) table.add_row({"", what, readable(time), percent(time / result.step)});
  };
  add("compute", result.split.compute);
  add("pipeline bubble", result.split.bubble);
  for (const auto& [name, axis] : axes)
    add(fmt::format("exposed {}-parallel communication", name), result.split.on(axis));
  return table.text();
}

std::string details(const Topology& topology, const StepResult& result) {
  const Training& training = result.training;
  const GpuMemory& memory = result.memory;
  const std::string_view unit = training.model.totals ? "samples" : "tokens";
  std::string text =
      fmt::format("A step of {} {} takes {}: {} {} a second, or {:.0f} for each GPU, at an MFU of {}.",
                  in_words(training.step_tokens()), unit, readable(result.step), in_words(result.tokens_per_second()),
                  unit, result.tokens_per_second() / training.layout.gpus(), mfu_text(result));
  if (const std::optional<double> days = result.days())
    text += fmt::format(" {} {} take {} days.", in_words(result.tokens.value_or(0)), unit, days_text(*days));
  return wrapped(text) + split_table(result) +
         wrapped(fmt::format("The fullest GPU holds {}{}: weights {}, gradients {}, optimiser {}, activations {}.",
                             readable(memory.total()),
                             topology.gpu_memory ? " of " + readable(*topology.gpu_memory) : "",
                             readable(memory.weights), readable(memory.gradients), readable(memory.optimizer),
                             readable(memory.activations)));
}

std::string title(const StepResult& result) {
  const Training& training = result.training;
  return fmt::format("{}: {} parameters in {} on {}, global batch {}", result.job,
                     in_words(training.model.parameters()), name_of(precisions, training.dtype),
                     counted(training.layout.gpus(), "GPU"), training.global_batch);
}

std::string text_of(const Topology& topology, const TrainingPlan& plan) {
  const StepResult& first = plan.results.front();
  const bool has_jobs = first.alone.has_value();
  std::string text = comment_line(topology.name + ", " +
                                  (has_jobs ? counted(std::ssize(plan.results), "job") + " at once" : title(first)));
  text += fault_comments(topology);
  if (plan.layouts_that_fit > 0) {
    text += fmt::format("# of {} that fit, the most promising {} simulated\n", counted(plan.layouts_that_fit, "layout"),
                        plan.layouts_simulated == 1 ? "was" : fmt::format("{} were", plan.layouts_simulated));
  }
  if (const std::string_view what = unmeasured_gpus(topology); !what.empty())
    text += fmt::format("# no measurement backs the times for {}\n", what);
  text += layout_table(plan.results);
  if (!has_jobs) return text + (plan.results.size() > 1 ? "\nWith the first:\n" : "\n") + details(topology, first);
  for (const StepResult& result : plan.results) text += '\n' + title(result) + '\n' + details(topology, result);
  return text;
}

}  // namespace

std::string report_plan(const Topology& topology, const TrainingPlan& plan, Format format) {
  if (format == Format::table) return text_of(topology, plan);
  Json records = Json::array();
  for (const StepResult& result : plan.results)
    records.emplace_back(record_of(result))["unmeasured"] = unmeasured_gpus(topology);
  if (format == Format::csv) return csv_document(records);
  return results_document(topology, records,
                          {{"layouts_that_fit", plan.layouts_that_fit}, {"layouts_simulated", plan.layouts_simulated}});
}

}  // namespace collsim
