#include "sim/report/logged_runs.h"

#include <algorithm>

#include <fmt/core.h>

#include "sim/report/result_parts.h"
#include "sim/report/text_table.h"

namespace collsim {

using namespace checking;

std::string job_text(const Trial& trial) {
  const auto groups = std::ssize(trial.request.participants.groups);
  return fmt::format("{} on {} in {}{}", name_of(collective_names, trial.request.collective),
                     counted(trial.ranks(), "rank"), counted(trial.nodes, "node"),
                     groups > 1 ? ", as " + counted(groups, "group") : "");
}

std::string place_text(const Trial& trial) {
  return fmt::format("{}:{}", trial.log.where.source, trial.log.where.line);
}

Json measured_record(const Trial& trial, std::size_t place, const Result& result) {
  Json record = record_of(result);
  record.update({{"measured_us", json_of(trial.measured[place])}, {"nodes", trial.nodes}, {"log", place_text(trial)}});
  return record;
}

std::vector<std::string> notes_of(std::span<const CheckedRun> runs) {
  std::vector<std::string> notes;
  const auto add = [&](const std::string& note) {
    if (std::ranges::count(notes, note) == 0) notes.push_back(note);
  };
  for (const CheckedRun& run : runs) {
    if (run.trial.log.has_wrong_values)
      add(fmt::format("The benchmark found WRONG VALUES in the run at {}.", place_text(run.trial)));
    for (const std::string& note : run.trial.notes) add(note);
    for (const Result& result : run.expected) {
      if (!result.likely->unmeasured.empty())
        add(fmt::format("No measurement backs the expected times for {}.", result.likely->unmeasured));
    }
  }
  return notes;
}

}  // namespace collsim
