#include "sim/report/verdict.h"

#include <fmt/core.h>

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
                   {"relayed_pairs", verdict.relayed_pairs}});
  }
  return record;
}

std::string text_of(const Topology& topology, const StoredSchedule& stored, const Verdict& verdict) {
  if (verdict.flaw) return describe(*verdict.flaw, stored.path) + '\n';
  std::string text = fmt::format("{}: a correct {} on {}{}, in {}\n", on_one_line(stored.path),
                                 name_of(collective_names, stored.collective), counted(stored.ranks, "rank"),
                                 has_root(stored.collective) ? fmt::format(" with root {}", stored.root()) : "",
                                 counted(verdict.transfers, "transfer"));
  if (verdict.relayed_pairs > 0) {
    text += fmt::format("{} has no path for {} of sender and receiver; a run relays that traffic through other ranks\n",
                        on_one_line(topology.name), counted(verdict.relayed_pairs, "pair"));
  }
  return text;
}

}  // namespace

std::string report_verdict(const Topology& topology, const StoredSchedule& stored, const Verdict& verdict,
                           Format format) {
  if (format == Format::table) return text_of(topology, stored, verdict);
  const Json records = Json::array({record_of(stored, verdict)});
  return format == Format::csv ? csv_document(records) : results_document(topology, records);
}

}  // namespace collsim
