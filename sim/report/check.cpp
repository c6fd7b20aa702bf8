#include "sim/report/check.h"

#include <fmt/format.h>

#include "sim/core/escaping.h"
#include "sim/core/quantity_text.h"
#include "sim/report/logged_runs.h"
#include "sim/report/result_parts.h"
#include "sim/report/table_cells.h"
#include "sim/report/text_table.h"
#include "sim/report/topology_report.h"

namespace collsim {
namespace {

using namespace checking;

std::vector<std::string_view> tie_names(const Lead& lead) {
  std::vector<std::string_view> names;
  for (const Cause cause : lead.ties) names.push_back(cause_name(cause));
  return names;
}

std::string lead_text(const Lead& lead) {
  std::string text = lead.text + ".";
  if (lead.is_in_log) text += " The log itself shows it.";
  if (!lead.ties.empty())
    text += fmt::format(" These times can't tell it from {}: it is a tie.", fmt::join(tie_names(lead), " or "));
  return text;
}

std::string_view confirmation(const Check& check, const Lead& lead) {
  return confirmation_of(lead.cause, check.runs[check.worst].trial.log.library);
}

std::string summary_of(const Check& check) {
  if (check.health() == Health::normal) {
    return fmt::format("The times are within the spread between healthy sites.{}",
                       check.leads.empty() ? "" : " Yet they closely match a mild fault.");
  }
  const CheckedRun& run = check.runs[check.worst];
  const Judgement& judgement = run.judgement;
  const Result& last = run.expected[judgement.last];
  const std::string sizes =
      judgement.first == judgement.last
          ? "At " + readable(last.size)
          : fmt::format("From {} to {}", readable(run.expected[judgement.first].size), readable(last.size));
  std::string text =
      fmt::format("{}, {} takes {:.2f} times as long as expected.", sizes, last.collective, judgement.factor);
  if (check.health() == Health::slow) return text;
  if (run.trial.measured[judgement.last] < last.bound)
    text += fmt::format(" That is below the bound for {} on this topology, as {}.", last.algorithm, last.bound_reason);
  return text + " So the machine, or its settings, are not those described.";
}

std::string heading_of(const Trial& trial) {
  const LibraryOptions& library = trial.request.library;
  std::vector<std::string> facts{library.datatype};
  if (trial.log.library == LibraryName::nccl) facts.emplace_back(name_of(launch_modes, library.launch));
  if (!library.version.empty()) facts.push_back("version " + library.version);
  facts.insert(facts.end(), library.environment.begin(), library.environment.end());
  return comment_line(place_text(trial)) + comment_line(job_text(trial) + " of " + trial.topology->name) +
         wrapped(fmt::to_string(fmt::join(facts, ", ")), "# ") + fault_comments(*trial.topology);
}

std::string table_of(const CheckedRun& run) {
  TextTable table{std::vector(9, Align::right)};
  table.add_row({"#", "size", "measured", "expected", "off by", "normal", "busbw", "expected"});
  table.add_row({"#", "(B)", "(us)", "(us)", "(%)", "(%)", "(GB/s)", "(GB/s)"});
  for (std::size_t place = 0; place < run.expected.size(); ++place) {
    const Result& expected = run.expected[place];
    const Duration measured = run.trial.measured[place];
    const NormalRange range = normal_range(expected);
    const auto change = [&](Duration time) { return fmt::format("{:+.0f}", 100 * (time / expected.time - 1)); };
    std::vector<std::string> cells{"",
                                   json_of(expected.size).dump(),
                                   microseconds_cell(measured),
                                   microseconds_cell(expected.time),
                                   change(measured),
                                   change(range.least) + ".." + change(range.most),
                                   rate_cell(expected.bus_bandwidth * (expected.time / measured)),
                                   rate_cell(expected.bus_bandwidth)};
    if (measured > range.most) cells.emplace_back("slow");
    if (measured < range.least) cells.emplace_back("fast");
    table.add_row(std::move(cells));
  }
  return table.text();
}

std::string text_of(const Check& check) {
  std::string text;
  for (const CheckedRun& run : check.runs) {
    text += heading_of(run.trial) + table_of(run);
    if (check.runs.size() > 1) text += fmt::format("# {}\n", name_of(health_names, run.judgement.health));
    text += '\n';
  }
  const std::vector<std::string> notes = notes_of(check.runs);
  for (const std::string& note : notes) text += wrapped(note);
  if (!notes.empty()) text += '\n';
  text += wrapped(fmt::format("Verdict: {}. {}", name_of(health_names, check.health()), summary_of(check)));
  int number = 0;
  for (const Lead& lead : check.leads) {
    text += fmt::format("\n{}. {} (leaves the times {} off)\n", ++number, cause_name(lead.cause), percent(lead.misfit));
    text += wrapped("It is as if " + lead_text(lead), "   ");
    text += wrapped(fmt::format("To confirm: {}", confirmation(check, lead)), "   ");
  }
  return text;
}

}  // namespace

std::string report_check(const Check& check, Format format) {
  if (format == Format::table) return text_of(check);
  Json records = Json::array();
  for (const CheckedRun& run : check.runs) {
    for (std::size_t place = 0; place < run.expected.size(); ++place) {
      const NormalRange range = normal_range(run.expected[place]);
      records.push_back(measured_record(run.trial, place, run.expected[place]));
      records.back().update({{"normal_low_us", json_of(range.least)},
                             {"normal_high_us", json_of(range.most)},
                             {"verdict", name_of(health_names, run.judgement.health)}});
    }
  }
  if (format == Format::csv) return csv_document(records);

  Json causes = Json::array();
  for (const Lead& lead : check.leads) {
    causes.push_back(
        {{"cause", cause_name(lead.cause)},
         {"text", fmt::format("It is as if {} To confirm: {}", lead_text(lead), confirmation(check, lead))},
         {"confirm", confirmation(check, lead)},
         {"misfit", lead.misfit},
         {"tied_with", tie_names(lead)},
         {"in_log", lead.is_in_log}});
  }
  return results_document(*check.runs[check.worst].trial.topology, records,
                          {{"verdict", name_of(health_names, check.health())},
                           {"summary", summary_of(check)},
                           {"causes", causes},
                           {"wrong_values", check.has_wrong_values()},
                           {"notes", notes_of(check.runs)}});
}

}  // namespace collsim
