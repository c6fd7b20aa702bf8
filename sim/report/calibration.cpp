#include "sim/report/calibration.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <sstream>

#include <fmt/format.h>

#include "sim/core/file_version.h"
#include "sim/core/quantity_text.h"
#include "sim/report/logged_runs.h"
#include "sim/report/result_parts.h"
#include "sim/report/text_table.h"
#include "sim/topology/constants.h"
#include "sim/topology/kinds.h"
#include "sim/topology/write.h"

namespace collsim {
namespace {

using namespace checking;

/// Of |predicted / measured - 1|: the medians, and then the means, which also show a few sizes that are far off.
struct Errors {
  double before = 0;
  double after = 0;
  double mean_before = 0;
  double mean_after = 0;
};

/// Of the runs from `first` to below `end`.
Errors errors_of(const Calibration& calibration, std::size_t first, std::size_t end) {
  std::vector<double> before;
  std::vector<double> after;
  for (std::size_t run = first; run < end; ++run) {
    const CheckedRun& checked = calibration.before[run];
    for (std::size_t place = 0; place < checked.expected.size(); ++place) {
      before.push_back(std::abs(checked.expected[place].time / checked.trial.measured[place] - 1));
      after.push_back(std::abs(calibration.after[run][place].time / checked.trial.measured[place] - 1));
    }
  }
  const auto mean_of = [](const std::vector<double>& errors) {
    return std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size());
  };
  return {median_of(before), median_of(after), mean_of(before), mean_of(after)};
}

Errors errors_of(const Calibration& calibration) { return errors_of(calibration, 0, calibration.before.size()); }

std::string value_text(const CalibratedConstant& constant, double value) {
  return constant_text(constant_named(constant.name), value);
}

std::vector<std::string> notes_of(const Calibration& calibration) {
  std::vector<std::string> notes = collsim::notes_of(calibration.before);
  for (const CheckedRun& run : calibration.before) {
    if (run.judgement.health == Health::normal) continue;
    notes.push_back(
        fmt::format("`collsim check` finds the run at {} {}. If that is a fault, or the topology is wrong, the "
                    "constants now hide it.",
                    place_text(run.trial), name_of(health_names, run.judgement.health)));
  }
  return notes;
}

std::string text_of(const Calibration& calibration) {
  const auto in_percent = [](double share) { return fmt::format("{:.1f}%", 100 * share); };
  TextTable runs{{Align::left, Align::right, Align::right, Align::right, Align::right}};
  runs.add_row({"error", "median before", "after", "mean before", "after"});
  const auto add_errors = [&](std::string label, const Errors& errors) {
    runs.add_row({std::move(label), in_percent(errors.before), in_percent(errors.after), in_percent(errors.mean_before),
                  in_percent(errors.mean_after)});
  };
  for (std::size_t run = 0; run < calibration.before.size(); ++run)
    add_errors(job_text(calibration.before[run].trial), errors_of(calibration, run, run + 1));
  if (calibration.before.size() > 1) add_errors("all", errors_of(calibration));

  TextTable constants{{Align::left, Align::right, Align::right, Align::left}};
  constants.add_row({"constant", "before", "after", "by the logs"});
  std::vector<std::string> unseen;
  for (const CalibratedConstant& constant : calibration.constants) {
    if (constant.evidence == Evidence::unseen) {
      unseen.push_back(constant.name);
    } else {
      constants.add_row({constant.name, value_text(constant, constant.before), value_text(constant, constant.after),
                         std::string{name_of(evidence_names, constant.evidence)}});
    }
  }
  std::string text = fmt::format("{}\n{}\n", runs.text(), constants.text());
  text += wrapped("A loose constant moves these times too little, or too much like another, to be pinned down.");
  if (!unseen.empty())
    text +=
        wrapped(fmt::format("The logs say nothing of these, which stay as they were: {}.", fmt::join(unseen, ", ")));
  for (const std::string& note : notes_of(calibration)) text += wrapped(note);
  return text;
}

/// JSON's strings are YAML's too.
std::string quoted_text(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string file_heading(const Calibration& calibration) {
  const Errors errors = errors_of(calibration);
  return fmt::format("# Written by collsim calibrate, from {}. The median error went from {:.1f}% to {:.1f}%.\n",
                     counted(std::ssize(calibration.before), "run"), 100 * errors.before, 100 * errors.after);
}

std::string list_lines(std::string_view key, std::span<const std::string> items) {
  std::string text;
  for (const std::string& item : items) text += fmt::format("  - {}\n", quoted_text(item));
  return text.empty() ? "" : fmt::format("{}:\n{}", key, text);
}

/// The settings, and then the constants that changed.
std::string setting_lines(const Calibration& calibration, std::span<const Setting> settings) {
  std::map<std::string, std::map<std::string, std::string>> sections;
  for (const Setting& setting : settings) {
    const auto known =
        std::ranges::find_if(known_constants(), [&](const auto& one) { return same_name(one.name, setting.key); });
    const bool is_constant = known != known_constants().end();
    sections[is_constant ? "constants" : "parameters"][is_constant ? std::string{known->name} : setting.key] =
        quoted_text(setting.value);
  }
  for (const CalibratedConstant& constant : calibration.constants) {
    if (constant.after == constant.before) continue;
    sections["constants"][constant.name] =
        fmt::format("{}  # {}; was {}", value_text(constant, constant.after),
                    name_of(evidence_names, constant.evidence), value_text(constant, constant.before));
  }
  std::string text;
  for (const auto& [section, lines] : sections) {
    text += section + ":\n";
    for (const auto& [key, value] : lines) text += fmt::format("  {}: {}\n", key, value);
  }
  return text;
}

LibraryName library_of(const Calibration& calibration) { return calibration.before.front().trial.log.library; }

}  // namespace

std::string report_calibration(const Calibration& calibration, Format format) {
  if (format == Format::table) return text_of(calibration);
  Json records = Json::array();
  for (std::size_t run = 0; run < calibration.before.size(); ++run) {
    const CheckedRun& checked = calibration.before[run];
    for (std::size_t place = 0; place < checked.expected.size(); ++place) {
      records.push_back(measured_record(checked.trial, place, calibration.after[run][place]));
      records.back()["before_us"] = json_of(checked.expected[place].time);
    }
  }
  if (format == Format::csv) return csv_document(records);

  Json constants = Json::array();
  for (const CalibratedConstant& constant : calibration.constants) {
    constants.push_back({{"name", constant.name},
                         {"before", value_text(constant, constant.before)},
                         {"after", value_text(constant, constant.after)},
                         {"evidence", name_of(evidence_names, constant.evidence)}});
  }
  const Errors errors = errors_of(calibration);
  return results_document(*calibration.before.front().trial.topology, records,
                          {{"error_before", errors.before},
                           {"error_after", errors.after},
                           {"mean_error_before", errors.mean_before},
                           {"mean_error_after", errors.mean_after},
                           {"constants", constants},
                           {"notes", notes_of(calibration)}});
}

std::optional<std::string> extending_file(const Calibration& calibration, const Origin& origin,
                                          const Topology& topology, const std::string& path) {
  const std::string text =
      fmt::format("{}version: {}\nextends: {}\nlibrary: {}\n{}{}{}", file_heading(calibration), file_version,
                  quoted_text(origin.topology), name_of(library_names, library_of(calibration)),
                  setting_lines(calibration, origin.settings), list_lines("cut", origin.cuts),
                  list_lines("degrade", origin.degradations));
  try {
    Topology loaded = parse_topology(text, path);
    loaded.name = topology.name;
    loaded.library = topology.library;
    if (loaded == topology) return text;
  } catch (const InputError&) {
    // It is another tool's file, or a setting is no parameter.
  }
  return std::nullopt;
}

std::string explicit_file(const Calibration& calibration) {
  const auto ranks = [](const CheckedRun& run) { return run.trial.topology->rank_count; };
  Topology topology = *std::ranges::max_element(calibration.before, {}, ranks)->trial.topology;
  calibration.apply_to(topology);
  topology.library = library_of(calibration);
  std::ostringstream text;
  write_yaml(topology, text);
  return file_heading(calibration) + text.str();
}

}  // namespace collsim
