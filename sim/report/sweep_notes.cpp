#include "sim/report/sweep_notes.h"

#include <algorithm>
#include <map>
#include <set>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "sim/core/names.h"

namespace collsim {
namespace {

bool is_varied(const Json& records, std::string_view key) {
  const auto& varied = records.front().at("varied").get_ref<const Json::object_t&>();
  return std::ranges::any_of(varied, [&](const auto& entry) { return same_name(entry.first, key); });
}

/// Of the designs that work and have this fabric.
std::set<Routing> routings_on(const std::string& fabric, std::span<const DesignOutcome> outcomes) {
  std::set<Routing> routings;
  for (const DesignOutcome& outcome : outcomes) {
    if (!outcome.report.empty() && std::ranges::count(outcome.inventory, fabric, &Lot::fabric) > 0)
      routings.insert(outcome.routing);
  }
  return routings;
}

void add_note_on_roce(std::span<const DesignOutcome> outcomes, std::vector<std::string>& notes) {
  const std::set<Routing> on_roce = routings_on("roce", outcomes);
  if (on_roce.empty() || routings_on("infiniband", outcomes).empty()) return;
  notes.emplace_back(
      on_roce.contains(Routing::ecmp)
          ? "RoCE differs from InfiniBand here only in latency and any routing that you set, as congestion control is "
            "not modelled."
          : "RoCE differs from InfiniBand here only in latency, as congestion control is not modelled. If its switches "
            "spread flows by a hash, try routing=ecmp.");
}

/// "10 switches", or over designs that differ, "10 to 48 switches".
std::string amount_of(Item item, const std::set<std::int64_t>& counts) {
  const std::int64_t least = *counts.begin();
  const std::int64_t most = *counts.rbegin();
  const std::string_view plural = item == Item::network_switch ? "es" : "s";
  std::string noun{name_of(item_names, item)};
  if (item == Item::gpu || item == Item::nic) boost::to_upper(noun);
  return fmt::format("{}{} {}{}", least < most ? fmt::format("{} to ", least) : "", most, noun,
                     most == 1 ? "" : plural);
}

void add_left_out(const Json& records, std::span<const DesignOutcome> outcomes, std::vector<std::string>& notes) {
  std::map<Item, std::set<std::int64_t>> counts;
  for (const Json& record : records) {
    for (const Json& name : record.value("left_out", Json::array())) {
      const Item item = row_named(item_names, name.get<std::string>(), "item", {}).value;
      counts[item].insert(count_of(outcomes[record.at("design").get<std::size_t>()].inventory, item));
    }
  }
  if (counts.empty()) return;
  std::vector<std::string> amounts;
  amounts.reserve(counts.size());
  for (const auto& [item, own] : counts) amounts.push_back(amount_of(item, own));
  notes.push_back(fmt::format("Not priced, and so counted as free: {}.", fmt::join(amounts, ", ")));
}

std::set<std::string> notes_on_prices(const Json& records, std::span<const DesignOutcome> outcomes) {
  std::set<std::string> notes;
  for (const Json& record : records) {
    if (const Json gap = record.value("unpriced", Json{}); !gap.is_null())
      notes.insert(fmt::format("Some costs are unknown: {}.", gap.get<std::string>()));
    if (const Json base = record.value("priced_as", Json{}); !base.is_null()) {
      notes.insert(fmt::format("The price of {} is taken for {}, which extends it.", base.get<std::string>(),
                               outcomes[record.at("design").get<std::size_t>()].machine_name()));
    }
  }
  return notes;
}

}  // namespace

bool differs_by_design(const Json& records, std::string_view field) {
  if (is_varied(records, field)) return false;
  std::map<std::string, Json> first_of_job;
  return std::ranges::any_of(records, [&](const Json& record) {
    if (!record.contains("job")) return false;
    const Json& value = record.at(std::string{field});
    return first_of_job.try_emplace(record.at("job").get<std::string>(), value).first->second != value;
  });
}

std::vector<std::string> notes_on(const Json& records, std::span<const DesignOutcome> outcomes) {
  const std::set<std::string> on_prices = notes_on_prices(records, outcomes);
  std::vector<std::string> notes(on_prices.begin(), on_prices.end());
  add_left_out(records, outcomes, notes);
  if (differs_by_design(records, "global_batch"))
    notes.emplace_back("The batches differ, so compare tokens a second and not steps, or set global_batch.");
  add_note_on_roce(outcomes, notes);
  return notes;
}

}  // namespace collsim
