#include "sim/formats/traffic_csv.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <memory_resource>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "sim/core/error.h"
#include "sim/core/quantity_text.h"
#include "sim/core/text_file.h"
#include "sim/formats/sheet.h"
#include "sim/formats/text.h"
#include "sim/formats/traces/open.h"
#include "sim/formats/wait_circle.h"
#include "sim/topology/device_names.h"

namespace collsim {
namespace {

enum Column : std::uint8_t { id_column, src_column, dst_column, bytes_column, after_column };
constexpr std::array<SheetColumn, 5> columns{{{"id"}, {"src"}, {"dst"}, {"bytes"}, {"after", false}}};

constexpr Bytes largest_file = 2_GiB;
constexpr std::size_t most_ids_listed = 8;

/// Such as "1.2E+01".
bool is_scientific(std::string_view cell) {
  return cell.find('+') != std::string_view::npos && cell.find_first_not_of("0123456789.eE+") == std::string_view::npos;
}

/// Ids mostly count up. Giving those that differ only at the end nearby buckets saves most of the cache misses.
struct IdHash {
  std::size_t operator()(std::string_view id) const {
    const std::size_t stem = id.size() - std::min<std::size_t>(id.size(), 2);
    std::size_t offset = 0;
    for (const unsigned char letter : id.substr(stem)) offset = 10 * offset + letter;
    return std::hash<std::string_view>{}(id.substr(0, stem)) + offset;
  }
};

class TrafficReader {
 public:
  TrafficReader(const Topology& topology, std::string source, std::size_t lines)
      : topology_{topology}, names_{topology}, source_{std::move(source)} {
    traffic_.reserve(lines);
    rows_.reserve(lines);
    flow_with_id_.reserve(lines);
  }

  void add_row(const Sheet& sheet) {
    const Row row{keep(sheet.cell(id_column)), keep(sheet.cell(after_column)), sheet.where().line};
    const auto [entry, is_new] = flow_with_id_.try_emplace(row.id, static_cast<std::int32_t>(rows_.size()));
    if (!is_new) {
      throw InputError{sheet.where(), fmt::format("id '{}' is already used on line {}; each row needs its own", row.id,
                                                  rows_[entry->second].line)};
    }
    const Rank from = rank_in(sheet, src_column);
    const Rank to = rank_in(sheet, dst_column);
    if (from == to) {
      throw InputError{sheet.where(), fmt::format("src and dst are both rank {}; a flow needs two ranks", from)};
    }
    traffic_.push_back({from, to, parse_size_cell(sheet.cell(bytes_column), sheet.where())});
    rows_.push_back(row);
  }

  /// Waits are resolved last, as they may name later rows.
  Traffic finish() {
    if (rows_.empty()) throw InputError{{source_}, "there are no rows of traffic under the header"};
    for (std::size_t flow = 0; flow < rows_.size(); ++flow) traffic_[flow].after = flows_awaited_by(rows_[flow]);
    if (const std::vector<std::int32_t> circle = find_wait_circle(traffic_); !circle.empty()) refuse_circle(circle);
    return std::move(traffic_);
  }

 private:
  struct Row {
    std::string_view id;
    std::string_view after;
    int line = 0;
  };

  /// A copy that outlives the sheet's row.
  std::string_view keep(std::string_view cell) {
    if (cell.empty()) return {};
    char* copy = static_cast<char*>(arena_.allocate(cell.size(), 1));
    return {copy, cell.copy(copy, cell.size())};
  }

  Rank rank_in(const Sheet& sheet, Column column) const {
    const std::string_view cell = sheet.cell(column);
    const Rank rank = is_scientific(cell)
                          ? static_cast<Rank>(parse_integer(cell, 0, topology_.rank_count - 1, "rank", sheet.where()))
                          : names_.rank(without_zero_decimals(cell), sheet.where());
    if (topology_.devices[rank].cut) {
      throw InputError{sheet.where(),
                       fmt::format("{} '{}' is cut, so it can't send or receive", columns[column].name, cell)};
    }
    return rank;
  }

  std::optional<std::int32_t> find_flow(std::string_view id) const {
    auto entry = flow_with_id_.find(id);
    if (entry == flow_with_id_.end()) entry = flow_with_id_.find(without_zero_decimals(id));
    return entry == flow_with_id_.end() ? std::nullopt : std::optional{entry->second};
  }

  std::vector<std::int32_t> flows_awaited_by(const Row& row) const {
    std::vector<std::int32_t> flows;
    for (const std::string_view id : importing::words_of(row.after, " \t\r\n")) {
      if (const std::optional<std::int32_t> flow = find_flow(id)) {
        flows.push_back(*flow);
      } else if (const std::optional<std::int32_t> with_spaces = find_flow(row.after)) {
        return {*with_spaces};
      } else {
        throw InputError{{source_, row.line},
                         fmt::format("unknown id '{}' in 'after', which takes rows' ids with spaces between", id)};
      }
    }
    std::ranges::sort(flows);
    flows.erase(std::unique(flows.begin(), flows.end()), flows.end());
    return flows;
  }

  [[noreturn]] void refuse_circle(const std::vector<std::int32_t>& circle) const {
    std::vector<std::string> links;
    for (const std::int32_t flow : std::span{circle}.first(std::min(circle.size(), most_ids_listed))) {
      links.push_back(fmt::format("'{}' (line {})", rows_[flow].id, rows_[flow].line));
    }
    if (circle.size() > links.size()) links.push_back(fmt::format("{} more", circle.size() - links.size()));
    const Row& first = rows_[circle.front()];
    throw InputError{
        {source_, first.line},
        fmt::format("the traffic waits in a circle: {} after '{}'", fmt::join(links, " after "), first.id)};
  }

  const Topology& topology_;
  DeviceNames names_;
  std::string source_;
  Traffic traffic_;
  std::vector<Row> rows_;
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_map<std::string_view, std::int32_t, IdHash> flow_with_id_{&arena_};
};

}  // namespace

Traffic load_traffic(const std::string& path, const Topology& topology) {
  const std::string text = read_text_file(path, largest_file);
  if (starts_like_trace(std::string_view{text}.substr(0, 1024))) {
    std::error_code is_a_pipe;
    throw InputError{{path},
                     std::filesystem::is_regular_file(path, is_a_pipe)
                         ? "this is a trace or a gzipped file; here it takes a plain traffic CSV"
                         : "this is a trace, which can't be read from a pipe; save it to a file"};
  }
  return parse_traffic(text, path, topology);
}

Traffic parse_traffic(std::string_view text, const std::string& source, const Topology& topology) {
  const std::size_t lines = std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'));
  if (lines > most_traffic_lines) {
    throw InputError{{source}, fmt::format("it has {} lines, over the limit of {}", lines, most_traffic_lines)};
  }
  Sheet sheet{text, columns, source};
  TrafficReader reader{topology, source, lines};
  while (sheet.next_row()) reader.add_row(sheet);
  return reader.finish();
}

}  // namespace collsim
