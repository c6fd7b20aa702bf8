#include "sim/report/verdict.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "sim/core/escaping.h"
#include "sim/report/result_parts.h"
#include "sim/report/text_table.h"

namespace collsim {
namespace {

Json number_or_null(std::optional<int> number) { return number ? Json(*number) : Json{}; }

Json record_of(const StoredSchedule& stored, const Verdict& verdict) {
  Json record{{"schedule", stored.path}, {"correct", !verdict.flaw}};
  if (const std::optional<FileFlaw>& flaw = verdict.flaw) {
    record.update({{"flaw", name_of(flaw_kinds, flaw->kind)},
                   {"line", flaw->line > 0 ? Json(flaw->line) : Json{}},
                   {"rank", number_or_null(flaw->rank)},
                   {"block", number_or_null(flaw->block)},
                   {"step", number_or_null(flaw->step)},
                   {"chunk", flaw->chunk},
                   {"cause", flaw->cause}});
  } else {
    record.update({{"collective", name_of(collective_names, stored.collective)},
                   {"ranks", stored.ranks},
                   {"root", has_root(stored.collective) ? Json(stored.root()) : Json{}},
                   {"transfers", verdict.transfers},
                   {"relayed_pairs", verdict.relayed.size()}});
  }
  return record;
}

std::string text_of(const Topology& topology, const StoredSchedule& stored, const Verdict& verdict) {
  if (verdict.flaw) return describe(*verdict.flaw, stored.path) + '\n';
  const std::string text = fmt::format("{}: a correct {} on {}{}, in {}\n", on_one_line(stored.path),
                                       name_of(collective_names, stored.collective), counted(stored.ranks, "rank"),
                                       has_root(stored.collective) ? fmt::format(" with root {}", stored.root()) : "",
                                       counted(verdict.transfers, "transfer"));
  return verdict.relayed.empty() ? text : text + describe_relays(topology, verdict) + '\n';
}

}  // namespace

std::string describe_relays(const Topology& topology, const Verdict& verdict) {
  constexpr std::size_t most_named = 4;
  std::vector<std::string> pairs;
  for (const auto& [from, to, line] : std::span{verdict.relayed}.first(std::min(most_named, verdict.relayed.size())))
    pairs.push_back(fmt::format("from {} to {}{}", from, to, line > 0 ? fmt::format(" (line {})", line) : ""));
  if (pairs.size() < verdict.relayed.size())
    pairs.push_back(fmt::format("and {} more", verdict.relayed.size() - pairs.size()));
  return fmt::format("{} has no path for its sends {}; other ranks relay them", on_one_line(topology.name),
                     fmt::join(pairs, ", "));
}

std::string report_verdict(const Topology& topology, const StoredSchedule& stored, const Verdict& verdict,
                           Format format) {
  if (format == Format::table) return text_of(topology, stored, verdict);
  const Json records = Json::array({record_of(stored, verdict)});
  return format == Format::csv ? csv_document(records) : results_document(topology, records);
}

}  // namespace collsim
