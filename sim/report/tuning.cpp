#include "sim/report/tuning.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "sim/core/escaping.h"
#include "sim/core/quantity_text.h"
#include "sim/report/result_parts.h"
#include "sim/report/text_table.h"

namespace collsim {
namespace {

/// The first release with the example plugin.
constexpr nccl::Version first_with_plugin{27};

Json record_of(const TunedCall& call) {
  Json record = record_of(call.advised());
  for (const auto& [prefix, result] : {std::pair{"default", &call.usual}, {"fastest", &call.fastest}}) {
    const std::string key = prefix;
    record.update({{key + "_algorithm", result->algorithm},
                   {key + "_protocol", result->protocol},
                   {key + "_channels", result->channels},
                   {key + "_time_us", json_of(result->time)}});
  }
  record.update({{"gain", call.speedup() - 1},
                 {"model_error", call.margin - 1},
                 {"changed", call.is_changed()},
                 {"settings", call.settings},
                 {"needs_plugin", call.needs_plugin}});
  return record;
}

std::string choice_text(const Result& result) {
  return fmt::format("{} {} {}", result.algorithm, result.protocol, result.channels);
}

std::string table_of(std::span<const TunedCall> calls) {
  using enum Align;
  TextTable table{{right, left, right, left, right, right, right, left}};
  table.add_row({"size", "NCCL's choice", "us", "fastest", "us", "gain", "error"});
  const auto time = [](const Result& result) { return fmt::format("{:.1f}", in_microseconds(result.time)); };
  std::int64_t unbeaten = 0;
  for (const TunedCall& call : calls) {
    if (call.fastest.is_chosen) {
      ++unbeaten;
      continue;
    }
    table.add_row({readable(call.usual.size), choice_text(call.usual), time(call.usual), choice_text(call.fastest),
                   time(call.fastest), fmt::format("{:.0f}%", 100 * (call.speedup() - 1)),
                   fmt::format("{:.0f}%", 100 * (call.margin - 1)), call.is_changed() ? "*" : ""});
  }
  return fmt::format("\n{}: NCCL's choice is the fastest at {} of {}.\n{}", calls.front().usual.collective, unbeaten,
                     counted(std::ssize(calls), "size"), unbeaten < std::ssize(calls) ? table.text() : "");
}

/// A line for each run of sizes that want the same.
std::string settings_of(std::span<const TunedCall> calls) {
  std::string text;
  for (auto first = calls.begin(); first != calls.end();) {
    const auto end = std::find_if(first, calls.end(), [&](const TunedCall& call) {
      return call.settings != first->settings || call.needs_plugin != first->needs_plugin ||
             call.usual.collective != first->usual.collective;
    });
    if (first->is_changed()) {
      text += fmt::format("  {} of {}{}{}\n    {}\n", first->usual.collective, readable(first->usual.size),
                          end - first > 1 ? " to " + readable(end[-1].usual.size) : "",
                          first->needs_plugin ? " (only the plugin can give it those channels)" : "",
                          fmt::join(first->settings, " "));
    }
    first = end;
  }
  return text;
}

std::string advice_of(const Tuning& tuning, const std::optional<std::string>& path) {
  if (std::ranges::none_of(tuning.calls, &TunedCall::is_changed)) {
    return wrapped(fmt::format("No gain is beyond the model's error, so keep NCCL's defaults, and load no plugin.{}",
                               path ? fmt::format(" {} only spells them out.", *path) : ""));
  }
  std::string text = wrapped(
                         "Settings to try. Each holds at every size, so set it only for a job whose calls are in "
                         "its range:") +
                     settings_of(tuning.calls) + '\n';
  if (!path) return text + wrapped("--output FILE writes them for NCCL's example tuner plugin, which goes by size.");
  text +=
      wrapped("NCCL's example tuner plugin applies them by size:") +
      fmt::format("    NCCL_TUNER_PLUGIN=libnccl-tuner-example.so NCCL_TUNER_CONFIG_FILE={}\n", as_shell_word(*path)) +
      wrapped(fmt::format("The rules are for communicators of {} in {}. Any other gets a plain default, which may be "
                          "slower than NCCL's choice. Measure with nccl-tests before and after.",
                          counted(tuning.ranks, "rank"), counted(tuning.nodes, "node")));
  if (tuning.version.minor >= first_with_plugin.minor) return text;
  return text + wrapped(fmt::format("The plugin is that of NCCL {} and later, and may not load in {}.",
                                    to_string(first_with_plugin), to_string(tuning.version)));
}

std::string text_of(const Topology& topology, const Tuning& tuning, const std::optional<std::string>& path) {
  std::vector<Result> results;
  for (const TunedCall& call : tuning.calls) results.insert(results.end(), {call.usual, call.fastest});
  results.front().collective = "tuning";
  std::string text = preamble(topology, results) +
                     "# a choice is algorithm, protocol, channels; * marks a gain beyond the model's error\n";
  for (auto first = tuning.calls.begin(); first != tuning.calls.end();) {
    const auto end = std::find_if(first, tuning.calls.end(), [&](const TunedCall& call) {
      return call.usual.collective != first->usual.collective;
    });
    text += table_of({first, end});
    first = end;
  }
  return text + '\n' + advice_of(tuning, path);
}

}  // namespace

std::string report_tuning(const Topology& topology, const Tuning& tuning, const std::optional<std::string>& path,
                          Format format) {
  if (format == Format::table) return text_of(topology, tuning, path);
  Json records = Json::array();
  for (const TunedCall& call : tuning.calls) records.push_back(record_of(call));
  if (format == Format::csv) return csv_document(records);
  return results_document(topology, records, {{"communicator", {{"nodes", tuning.nodes}, {"ranks", tuning.ranks}}}});
}

}  // namespace collsim
