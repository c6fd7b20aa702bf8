#include "sim/formats/rank_list.h"

#include <algorithm>
#include <array>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "sim/core/text_file.h"
#include "sim/formats/csv_rows.h"
#include "sim/formats/text.h"
#include "sim/topology/device_names.h"

namespace collsim {
namespace {

constexpr Bytes largest_file = 256_MiB;
constexpr std::string_view separators = ",;| \t\r\n\"'[]()";
/// What word processors put for a space and a hyphen, and other ways to write a range.
constexpr auto respellings = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"\u00A0", " "}, {"\u2013", "-"}, {"..", "-"}, {" - ", "-"}});

/// What a spreadsheet shows for a formula that failed. It would pass for a comment, and a rank would vanish.
void refuse_failed_formula(std::string_view line, const Location& where) {
  for (const std::string_view error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.find(error) != std::string_view::npos)
      throw InputError{where, fmt::format("'{}' is a spreadsheet's error, and no rank", error)};
  }
}

/// Leaves out a comment, and the dash of a list in YAML or Markdown.
std::vector<std::string> words_of(std::string_view line) {
  std::string plain{line.substr(0, line.find('#'))};
  plain.erase(0, plain.find_first_not_of(" \t"));
  if (plain.starts_with("- ")) plain.erase(0, 2);
  for (const auto& [from, to] : respellings) boost::replace_all(plain, from, to);

  const std::vector<std::string_view> words = importing::words_of(plain, separators);
  return {words.begin(), words.end()};
}

bool may_list_ranks(std::string_view line, const DeviceNames& names) {
  return std::ranges::any_of(words_of(line), [&](const std::string& word) {
    return word.find_first_of("0123456789") != std::string::npos || names.find(word);
  });
}

/// Such as "Rank", or "Ring order:". Any other word may be a rank that went wrong, and must not vanish.
bool is_heading(std::string_view line) {
  return boost::icontains(line, "rank") || boost::icontains(line, "order") || boost::icontains(line, "gpu");
}

/// The first and last rank of "3", "0-7" or "node0/gpu0-node1/gpu7". A name may itself hold dashes.
std::pair<Rank, Rank> range_of(std::string_view word, const DeviceNames& names, const Location& where) {
  for (std::size_t dash = word.find('-'); dash != std::string_view::npos; dash = word.find('-', dash + 1)) {
    if (!names.find(word) && names.find(word.substr(0, dash))) {
      return {names.rank(word.substr(0, dash), where), names.rank(word.substr(dash + 1), where)};
    }
  }
  const Rank rank = names.rank(without_zero_decimals(word), where);
  return {rank, rank};
}

std::vector<Rank> read_ranks(std::string_view text, const Topology& topology, const DeviceNames& names,
                             Location where) {
  std::vector<Rank> ranks;
  std::vector<bool> listed(topology.rank_count);
  const auto add = [&](Rank rank) {
    if (listed[rank]) throw InputError{where, fmt::format("rank {} is listed twice", rank)};
    listed[rank] = true;
    ranks.push_back(rank);
  };
  for (; !text.empty(); where.line += where.line > 0 ? 1 : 0) {
    const std::string_view line = take_line(text);
    refuse_failed_formula(line, where);
    for (const std::string& word : words_of(line)) {
      const auto [first, last] = range_of(word, names, where);
      for (Rank rank = first; rank != last; rank += first < last ? 1 : -1) add(rank);
      add(last);
    }
  }
  if (ranks.empty()) throw InputError{{where.source}, "no rank is listed; write numbers, names or ranges, like 0-7,12"};
  return ranks;
}

}  // namespace

std::vector<Rank> parse_rank_list(std::string_view text, const Topology& topology, const Location& where) {
  return read_ranks(text, topology, DeviceNames{topology}, where);
}

std::vector<Rank> load_rank_list(const std::string& path, const Topology& topology) {
  const std::string file = read_text_file(path, largest_file);
  const DeviceNames names{topology};
  std::string_view text = file;
  Location start{path, 1};
  std::string_view rest = text;
  for (int next_line = 2; !rest.empty(); ++next_line) {
    const std::string_view line = take_line(rest);
    if (may_list_ranks(line, names)) break;
    if (!is_heading(line)) continue;
    text = rest;
    start.line = next_line;
  }
  return read_ranks(text, topology, names, start);
}

}  // namespace collsim
