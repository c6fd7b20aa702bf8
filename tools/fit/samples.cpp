#include "tools/fit/samples.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "sim/report/records.h"
#include "sim/topology/kinds.h"

namespace collsim {
namespace {

using Samples = std::vector<const Sample*>;

/// Latency rules the first, bandwidth the last, and between them the library changes its algorithm.
constexpr std::array band_starts{1_B, 256_KiB, 64_MiB};
constexpr std::array band_names{"below 256 KiB", "256 KiB to 64 MiB", "from 64 MiB"};
/// With fewer, a machine's errors say little about other sites, and it takes those of all the library's machines.
constexpr std::size_t fewest_sources = 4;

int band_of(const Sample& sample) {
  return static_cast<int>(std::ranges::upper_bound(band_starts, sample.fitted.size) - band_starts.begin()) - 1;
}

double quantile(const Samples& samples, double share, const std::function<double(const Sample&)>& value_of) {
  std::vector<std::pair<double, double>> values;
  double left = 0;
  for (const Sample* sample : samples) left += share * values.emplace_back(value_of(*sample), sample->weight).second;
  std::ranges::sort(values);
  for (const auto& [value, weight] : values) {
    if ((left -= weight) <= 0) return value;
  }
  return values.back().first;
}

std::size_t sources_in(const Samples& samples) {
  std::set<std::string_view> sources;
  for (const Sample* sample : samples) sources.insert(sample->run->source);
  return sources.size();
}

std::string error_cells(const Samples& samples) {
  const auto errors = [&](const std::function<Duration(const Sample&)>& prediction) {
    const auto error = [&](const Sample& sample) { return 100 * std::abs(prediction(sample) / sample.measured - 1); };
    return fmt::format("{:.1f}% | {:.0f}%", quantile(samples, 0.5, error), quantile(samples, 0.9, error));
  };
  return fmt::format("{} | {} | {} | {} |\n", sources_in(samples), samples.size(), errors(&Sample::left_out),
                     errors([](const Sample& sample) { return sample.fitted.time; }));
}

std::string table_by(std::span<const Sample> samples, std::string_view heading,
                     const std::function<std::pair<int, std::string>(const Sample&)>& row_of) {
  std::map<std::tuple<std::string, Span, std::pair<int, std::string>>, Samples> rows;
  for (const Sample& sample : samples) rows[{sample.run->library, sample.span, row_of(sample)}].push_back(&sample);
  std::string text = fmt::format(
      "| library | span | {} | sources | points | left out: median | p90 | fitted: median | p90 |\n"
      "|---|---|---|--:|--:|--:|--:|--:|--:|\n",
      heading);
  for (const auto& [key, row] : rows) {
    const auto& [library, span, label] = key;
    text += fmt::format("| {} | {} | {} | {}", library, name_of(spans, span), label.second, error_cells(row));
  }
  return text;
}

}  // namespace

std::string error_tables(std::span<const Sample> samples) {
  using Row = std::pair<int, std::string>;
  return fmt::format("{}\n{}\n{}",
                     table_by(samples, "runs",
                              [](const Sample& /*sample*/) {
                                return Row{0, "all"};
                              }),
                     table_by(samples, "machine",
                              [](const Sample& sample) {
                                return Row{0, sample.run->machine};
                              }),
                     table_by(samples, "size", [](const Sample& sample) {
                       return Row{band_of(sample), band_names[band_of(sample)]};
                     }));
}

std::string samples_csv(std::span<const Sample> samples) {
  Json records = Json::array();
  for (const Sample& sample : samples) {
    records.push_back({{"run_id", sample.run->name},
                       {"source", sample.run->source},
                       {"machine", sample.run->machine},
                       {"library", sample.run->library},
                       {"span", name_of(spans, sample.span)},
                       {"weight", sample.weight},
                       {"bytes", json_of(sample.fitted.size)},
                       {"algorithm", sample.fitted.algorithm},
                       {"protocol", sample.fitted.protocol},
                       {"channels", sample.fitted.channels},
                       {"measured_us", json_of(sample.measured)},
                       {"fitted_us", json_of(sample.fitted.time)},
                       {"left_out_us", json_of(sample.left_out)}});
  }
  return csv_document(records);
}

std::map<std::string, std::vector<LikelyRange>> likely_ranges(std::span<const Sample> samples) {
  std::map<std::tuple<std::string, Span, int>, Samples> by_library;
  std::map<std::pair<std::string, Span>, Samples> by_machine;
  for (const Sample& sample : samples) {
    by_library[{sample.run->library, sample.span, band_of(sample)}].push_back(&sample);
    by_machine[{sample.run->machine, sample.span}].push_back(&sample);
  }
  const auto factor = [](const Sample& sample) { return sample.measured / sample.left_out; };
  std::map<std::string, std::vector<LikelyRange>> ranges;
  for (const auto& [key, own] : by_machine) {
    const int most_ranks =
        std::ranges::max(own, {}, [](const Sample* sample) { return sample->fitted.ranks; })->fitted.ranks;
    for (int band = 0; band < std::ssize(band_starts); ++band) {
      Samples basis;
      for (const Sample* sample : own) {
        if (band_of(*sample) == band) basis.push_back(sample);
      }
      if (sources_in(basis) < fewest_sources) basis = by_library[{own.front()->run->library, key.second, band}];
      if (basis.empty()) continue;
      ranges[key.first].push_back({key.second, band_starts[band], most_ranks,
                                   std::min(std::floor(100 * quantile(basis, 0.1, factor)), 99.0) / 100,
                                   std::max(std::ceil(100 * quantile(basis, 0.9, factor)), 101.0) / 100});
    }
  }
  return ranges;
}

}  // namespace collsim
