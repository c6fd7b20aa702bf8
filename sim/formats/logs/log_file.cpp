#include "sim/formats/logs/log_file.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>

#include "sim/core/quantity_text.h"
#include "sim/core/text_file.h"
#include "sim/formats/logs/remarks.h"
#include "sim/formats/logs/rows.h"
#include "sim/formats/text.h"

namespace collsim {
namespace logs {
namespace {

constexpr Bytes largest_log = 1_GiB;
constexpr Bytes largest_size = 1024_GiB;
constexpr std::size_t most_runs = 1000;
constexpr auto none = std::string_view::npos;

/// Each comes before the rows of a table, and so ends the last one.
constexpr auto openings = std::to_array<std::string_view>(
    {"nThread", "nccl-tests version", "test starting", "redop", "(elements)", "minbytes is", "data_size"});

/// Open MPI's `[1,0]<stdout>:` comes wherever the program flushes, so also in the middle of a row.
std::string without_tags(std::string_view line) {
  std::string plain;
  for (std::size_t tag = line.find("]<stdout>:"); tag != none; tag = line.find("]<stdout>:")) {
    plain.append(line.substr(0, std::min(line.rfind('[', tag), tag))).push_back(' ');
    line.remove_prefix(line.find(':', tag) + 1);
  }
  return plain.append(line);
}

void sort_gpus(std::vector<LoggedGpu>& gpus) {
  std::ranges::stable_sort(gpus, {}, &LoggedGpu::rank);
  const auto is_same = [](const LoggedGpu& a, const LoggedGpu& b) { return a.rank == b.rank; };
  gpus.erase(std::unique(gpus.begin(), gpus.end(), is_same), gpus.end());
}

/// The first releases print milliseconds, which the bandwidth gives away.
double unit_of_times(const Row& row) {
  const Timing& timing = row.timings.front();
  const double excess = in_gigabytes_per_second(row.size / timing.time) / std::max(timing.algbw, 0.01);
  return excess > 500 && excess < 2000 && timing.algbw > 0 ? 1000 : 1;
}

class LogReader {
 public:
  explicit LogReader(std::string source) : source_{std::move(source)} {}

  void read(const importing::Line& line) {
    const std::string text = without_tags(line.text);
    const std::size_t debug = std::min(text.find(" NCCL INFO "), text.find(" NCCL WARN "));
    if (debug == none) return read_output(text, line.number);
    read_debug_text(std::string_view{text}.substr(debug + std::string_view{" NCCL INFO "}.size()), facts_);
    read_output(before_debug_prefix(std::string_view{text}.substr(0, debug)), line.number);
  }

  std::vector<LoggedRun> finish() && {
    if (stub_line_ > 0) refuse_short_row(stub_line_);
    end_table();
    if (runs_.empty()) {
      throw InputError{{source_, 1},
                       "there is no result here; give the output of nccl-tests or hccl_test, with at "
                       "least one whole row of a size above 0"};
    }
    return std::move(runs_);
  }

 private:
  /// `host:pid:tid [device]` touches what a row has printed so far, and a host's name may start with digits.
  std::string_view before_debug_prefix(std::string_view text) {
    text = text.substr(0, text.rfind(" ["));
    for (int number = 0; number < 2; ++number) text = text.substr(0, text.rfind(':'));
    const std::size_t start = text.rfind(' ') + 1;
    if (start == 0) hosts_.emplace(text);
    for (std::size_t cut = start; cut < text.size(); ++cut) {
      if (hosts_.contains(text.substr(cut))) return text.substr(0, cut);
    }
    return text;
  }

  void read_output(std::string_view output, int line) {
    const std::vector<std::string_view> words = importing::words_of(output, " |");
    if (words.empty()) return;
    if (read_row(words, line)) return;
    const auto has = [&](std::string_view phrase) { return boost::icontains(output, phrase); };
    const bool is_stub = !rows_.empty() && words.size() <= 4 && std::ranges::all_of(words.front(), ::isdigit);
    if (is_stub && stub_line_ == 0) stub_line_ = line;
    if (has("Out of bounds values") && has("FAILED")) facts_.has_wrong_values = true;
    if (has("test concluded") || has("Avg bus bandwidth")) return end_table();
    const std::optional<Collective> program = collective_of_program(words);
    if (program || std::ranges::any_of(openings, has)) end_table();
    if (program) named_ = program;
    const std::size_t known_gpus = facts_.gpus.size();
    read_remark(words, facts_);
    if (facts_.gpus.size() > known_gpus) hosts_.insert(facts_.gpus.back().host);
  }

  bool read_row(Words words, int line) {
    std::optional<Row> row = start_row(words);
    if (!row && (row = hccl_row(words))) facts_.library = LibraryName::hccl;
    if (row) {
      row->line = line;
      rows_.push_back(std::move(*row));
      stub_line_ = 0;
      return true;
    }
    if (rows_.empty() || facts_.library == LibraryName::hccl) return false;
    const std::size_t before = rows_.back().timings.size();
    add_timings(words, rows_.back());
    return rows_.back().timings.size() > before;
  }

  [[noreturn]] void refuse_short_row(int line) const {
    throw InputError{{source_, line},
                     "this row is cut short, or its numbers are not as the benchmark prints them; paste it whole, or "
                     "delete it if the run ended there"};
  }

  /// `-d all`, `-o all` and `-r all` put several sweeps in one table.
  void end_table() {
    if (rows_.empty()) return;
    std::map<std::tuple<std::string_view, std::string_view, int>, std::size_t> places;
    std::vector<std::vector<Row>> sweeps;
    for (const Row& row : rows_) {
      if (row.timings.empty() || row.timings.size() < rows_.front().timings.size()) refuse_short_row(row.line);
      if (row.size == Bytes{}) continue;
      if (row.timings.front().time <= Duration{}) throw InputError{{source_, row.line}, "the time must be above 0"};
      if (row.size > largest_size)
        throw InputError{{source_, row.line}, fmt::format("the size is over the limit of {}", readable(largest_size))};
      const auto [place, is_new] = places.try_emplace({row.datatype, row.operation, row.root}, sweeps.size());
      if (is_new) sweeps.emplace_back();
      sweeps[place->second].push_back(row);
    }
    if (runs_.size() + sweeps.size() > most_runs)
      throw InputError{{source_, rows_.front().line}, fmt::format("the log is over the limit of {} sweeps", most_runs)};
    sort_gpus(facts_.gpus);
    for (const std::vector<Row>& sweep : sweeps) runs_.push_back(run_of(sweep));
    rows_.clear();
    facts_ = {};
    named_.reset();
    stub_line_ = 0;
  }

  LoggedRun run_of(const std::vector<Row>& rows) const {
    const Row& fastest = *std::ranges::max_element(rows, {}, [](const Row& row) {
      return std::pair{row.timings.front().algbw, row.size.value()};
    });
    LoggedRun run = facts_;
    run.where = {source_, rows.front().line};
    run.readings = readings_for(fastest);
    run.datatype = fastest.datatype;
    if (!fastest.operation.empty() && fastest.operation != "none") run.operation = fastest.operation;
    run.root = std::max(fastest.root, 0);

    std::map<Bytes, std::vector<Duration>> times;
    for (const Row& row : rows) {
      times[row.size].push_back(row.timings.front().time * unit_of_times(fastest));
      run.has_wrong_values |= row.timings.front().is_wrong;
    }
    for (auto& [size, repeats] : times) {
      std::sort(repeats.begin(), repeats.end());
      run.sizes.push_back(size);
      run.times.push_back(repeats[(repeats.size() - 1) / 2]);
    }
    return run;
  }

  /// The columns outrank a program's name, which a script may have mentioned for another table.
  std::vector<Reading> readings_for(const Row& row) const {
    std::vector<Reading> readings;
    if (facts_.library == LibraryName::hccl) {
      for (const auto& [name, collective] : collective_names) {
        if (collective != Collective::barrier) readings.push_back({collective});
      }
    } else {
      readings = readings_of(row);
    }
    if (named_) {
      const auto named = std::ranges::find(readings, *named_, &Reading::collective);
      if (named != readings.end()) return {*named};
      if (readings.empty()) return {{*named_}};
    }
    if (readings.empty())
      throw InputError{{source_, row.line}, "no collective of nccl-tests prints this count, algbw and busbw"};
    return readings;
  }

  std::string source_;
  std::vector<LoggedRun> runs_;
  std::set<std::string, std::less<>> hosts_;
  // Of the table being read:
  LoggedRun facts_;
  std::optional<Collective> named_;
  std::vector<Row> rows_;
  int stub_line_ = 0;  // Of what looks like the start of a row, if no row follows it.
};

}  // namespace
}  // namespace logs

std::vector<LoggedRun> parse_log(std::string_view text, const std::string& source) {
  const std::string plain = importing::cleaned(text);
  logs::LogReader reader{source};
  for (const importing::Line& line : importing::lines_of(plain)) reader.read(line);
  return std::move(reader).finish();
}

std::vector<LoggedRun> load_log(const std::string& path) {
  return parse_log(read_text_file(path, logs::largest_log), path);
}

}  // namespace collsim
