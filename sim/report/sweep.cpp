#include "sim/report/sweep.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "sim/analysis/sweep/sweep.h"
#include "sim/report/records.h"
#include "sim/report/sweep_notes.h"
#include "sim/report/sweep_text.h"

namespace collsim {
namespace {

/// A number stays one only if it would be written back as it was given, so "2.20" is text.
Json varied_values(const Design& design) {
  Json values = Json::object();
  for (const auto& [key, text] : design) {
    const Json number = Json::parse(text, nullptr, false);
    values[key] = number.is_number() && number.dump() == text ? number : Json(text);
  }
  return values;
}

/// Such as "b200-roce, nodes=4". A machine goes by its name, unless another of the sweep has the same.
std::vector<std::string> labels_of(const Designs& designs, std::span<const DesignOutcome> outcomes) {
  std::map<std::string, std::set<std::string>> bearers;
  for (std::size_t index = 0; index < outcomes.size(); ++index)
    bearers[outcomes[index].machine_name()].insert(machine_of(designs[index]));
  std::vector<std::string> labels;
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    const std::string name = outcomes[index].machine_name();
    const bool is_telling = !name.empty() && bearers[name].size() == 1;
    std::vector<std::string> parts;
    for (const auto& [key, value] : designs[index]) {
      if (is_machine_key(key)) {
        parts.push_back(is_telling ? name : value);
      } else {
        parts.push_back(fmt::format("{}={}", key, value));
      }
    }
    labels.push_back(parts.empty() ? name : fmt::to_string(fmt::join(parts, ", ")));
  }
  return labels;
}

bool is_step(const Json& result) { return result.contains("step_s"); }

bool meets(const Json& result, const Target& target) {
  const Json& figure = result.at(std::string{target.field});
  if (figure.is_null())
    throw InputError{{"--target"}, "the workload does not say how long the training is; add, say, --set tokens=15T"};
  return target.is_met_by(figure.get<double>());
}

/// Jobs that share a machine share its cost, by their GPUs.
double share_of_machine(const Json& result, const Json& results) {
  if (!result.contains("alone_s")) return 1;
  double gpus = 0;
  for (const Json& job : results) gpus += job.at("gpus").get<double>();
  return result.at("gpus").get<double>() / gpus;
}

void add_cost(Json& record, const Quote& quoted, double years, double share) {
  const auto& [cost, lacking, left_out, priced_as] = quoted;
  record["cost"] = cost ? Json(*cost) : Json{};
  if (is_step(record)) {
    record["cost_per_token"] =
        cost ? Json(cost_per_token(*cost * share, years, record.at("tokens_per_s").get<double>())) : Json{};
  }
  record.update({{"pareto", false},
                 {"unpriced", cost ? Json{} : Json(lacking)},
                 {"priced_as", priced_as.empty() ? Json{} : Json(priced_as)}});
  record["left_out"] = Json::array();
  for (const Item item : left_out) record["left_out"].push_back(name_of(item_names, item));
}

void add_counts(Json& record, const Inventory& inventory) {
  record.update({{"switches", count_of(inventory, Item::network_switch)},
                 {"nics", count_of(inventory, Item::nic)},
                 {"cables", count_of(inventory, Item::cable)}});
}

void add_records(const Json& head, const DesignOutcome& outcome, const Wishes& wishes,
                 std::span<const std::string> bases, Json& records) {
  if (outcome.report.empty()) {
    Json& record = records.emplace_back(head);
    if (!outcome.inventory.empty()) add_counts(record, outcome.inventory);
    record["error"] = outcome.failure;
    return;
  }
  const Json report = Json::parse(outcome.report);
  const Json& results = report.at("results");
  for (const Json& result : results) {
    Json& record = records.emplace_back(head);
    record.update(result);
    add_counts(record, outcome.inventory);
    if (wishes.prices)
      add_cost(record, quote(outcome.inventory, *wishes.prices, bases), wishes.prices->years,
               share_of_machine(result, results));
    if (!wishes.targets.empty()) {
      record["meets_target"] =
          std::ranges::all_of(wishes.targets, [&](const Target& target) { return meets(result, target); });
      if (wishes.prices) record["cheapest"] = false;
    }
    record["error"] = nullptr;
  }
}

/// Steps compete by the time of a token, as their batches may differ.
Offer offer_of(const Json& record) {
  return {.subject = subject_of(record),
          .cost = record.at("cost").get<double>(),
          .time = is_step(record) ? 1 / record.at("tokens_per_s").get<double>() : record.at("time_us").get<double>(),
          .meets_targets = record.value("meets_target", false)};
}

void add_standings(Json& records) {
  std::vector<Json*> priced;
  std::vector<Offer> offers;
  for (Json& record : records) {
    if (record.value("cost", Json{}).is_null()) continue;
    priced.push_back(&record);
    offers.push_back(offer_of(record));
  }
  const std::vector<Standing> standings = standings_of(offers);
  for (std::size_t index = 0; index < priced.size(); ++index) {
    (*priced[index])["pareto"] = standings[index].is_on_front;
    if (standings[index].is_cheapest) (*priced[index])["cheapest"] = true;
  }
}

/// Every field of any record, with nothing in it. Those of failures come last, so that they don't upset the order.
Json blank_record(const Json& records) {
  Json blank = Json::object();
  for (const bool failures : {false, true}) {
    for (const Json& record : records) {
      if (has_failed(record) != failures) continue;
      for (const auto& field : record.items()) blank[field.key()] = "";
    }
  }
  return blank;
}

/// Rows with the same columns, and one for each varied value.
Json flattened(const Json& records) {
  const Json blank = blank_record(records);
  Json rows = Json::array();
  for (const Json& record : records) {
    Json& row = rows.emplace_back(Json::object());
    for (const auto& varied : record.at("varied").items())
      row[blank.contains(varied.key()) ? "varied_" + varied.key() : varied.key()] = varied.value();
    row.update(blank);
    for (const auto& field : record.items()) {
      if (!field.value().is_null()) row[field.key()] = field.value();
    }
    row.erase("varied");
  }
  return rows;
}

std::string document_of(const Json& records, std::span<const DesignOutcome> outcomes, const Wishes& wishes,
                        const std::vector<std::string>& notes) {
  const auto first =
      std::ranges::find_if(outcomes, [](const DesignOutcome& outcome) { return !outcome.report.empty(); });
  Json body{{"topology", first == outcomes.end() ? Json{} : Json::parse(first->report).at("topology")},
            {"results", records},
            {"designs", outcomes.size()},
            {"notes", notes}};
  if (!wishes.targets.empty()) body["target"] = targets_of(wishes);
  if (wishes.prices) body.update({{"currency", wishes.prices->currency}, {"years", wishes.prices->years}});
  return json_document(body);
}

/// Then the request is at fault, and not the designs. What follows a semicolon is advice, which may differ.
void refuse_if_all_fail_alike(std::span<const DesignOutcome> outcomes) {
  const auto cause_of = [](const DesignOutcome& outcome) {
    return outcome.failure.substr(0, outcome.failure.find(';'));
  };
  const std::string cause = cause_of(outcomes.front());
  if (!cause.empty() && std::ranges::count(outcomes, cause, cause_of) == std::ssize(outcomes))
    throw InputError{outcomes.front().failure};
}

}  // namespace

SweepReport report_sweep(const Designs& designs, std::span<const DesignOutcome> outcomes, const Wishes& wishes,
                         Format format, const Bases& bases) {
  refuse_if_all_fail_alike(outcomes);
  Json records = Json::array();
  const std::vector<std::string> labels = labels_of(designs, outcomes);
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    const Design design = designs[index];
    const auto own = bases.find(machine_of(design));
    add_records({{"design", index}, {"varied", varied_values(design)}, {"label", labels[index]}}, outcomes[index],
                wishes, own == bases.end() ? std::vector<std::string>{} : own->second, records);
  }
  add_standings(records);
  const std::vector<std::string> notes = notes_on(records, outcomes);

  SweepReport report{.found_nothing = std::ranges::none_of(records, [](const Json& record) {
                       return !has_failed(record) && record.value("meets_target", true);
                     })};
  switch (format) {
    case Format::table: report.text = sweep_text(records, designs.size(), wishes, notes); break;
    case Format::json: report.text = document_of(records, outcomes, wishes, notes); break;
    case Format::csv: report.text = csv_document(flattened(records)); break;
  }
  return report;
}

}  // namespace collsim
