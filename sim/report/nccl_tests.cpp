#include "sim/report/nccl_tests.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "sim/analysis/working_ranks.h"
#include "sim/libraries/datatypes.h"
#include "sim/report/result_parts.h"

namespace collsim {
namespace {

using enum Collective;

constexpr std::string_view headings =
    "#                                                              out-of-place                       in-place\n"
    "#       size         count      type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw "
    "#wrong\n"
    "#        (B)    (elements)                               (us)  (GB/s)  (GB/s)            (us)  (GB/s)  (GB/s)\n";

std::string program_of(Collective collective) {
  if (collective == all_to_all) return "alltoall_perf";
  if (collective == send_recv) return "sendrecv_perf";
  std::string name{name_of(collective_names, collective)};
  std::ranges::replace(name, '-', '_');
  return name + "_perf";
}

/// A sweep either adds the same number of bytes each time, or multiplies.
std::string step_of(std::span<const Bytes> sizes) {
  if (sizes.size() > 2 && sizes[2] - sizes[1] == sizes[1] - sizes[0])
    return fmt::format("{:.0f}(bytes)", (sizes[1] - sizes[0]).value());
  return fmt::format("{:.0f}(factor)", sizes.size() > 1 && sizes[0] > Bytes{} ? sizes[1] / sizes[0] : 2);
}

std::string banner(const Topology& topology, const RunRequest& request) {
  const std::vector<std::vector<Rank>> groups = working_groups(topology, request.participants);
  std::string devices;
  std::map<int, int> gpus_seen;  // By host.
  int number = 0;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const Rank rank : groups[group]) {
      const int host = topology.devices[rank].node.value_or(rank);
      const bool has_own_process = request.library.launch == LaunchMode::process_per_gpu;
      devices +=
          fmt::format("#  Rank {:2} Group {:2} Pid {:6} on {:>10} device {:2} [0x00] simulated\n", number++, group,
                      1 + (has_own_process ? rank : host), fmt::format("node{}", host), gpus_seen[host]++);
    }
  }
  const auto gpus_if = [&](LaunchMode mode) { return request.library.launch == mode ? gpus_seen.begin()->second : 1; };
  const auto [smallest, largest] = std::ranges::minmax(request.sizes);
  return fmt::format(
      "# Collective test starting: {}\n# nThread {} nGpus {} minBytes {:.0f} maxBytes {:.0f} step: {} "
      "warmup iters: 1 iters: 20 agg iters: 1 validation: 0 graph: 0\n#\n# Using devices\n{}#\n",
      program_of(request.collective), gpus_if(LaunchMode::thread_per_gpu), gpus_if(LaunchMode::one_thread_many),
      smallest.value(), largest.value(), step_of(request.sizes), devices);
}

std::string row_of(const RunRequest& request, const Result& result) {
  const Collective collective = request.collective;
  const bool adds = collective == all_reduce || collective == reduce || collective == reduce_scatter;
  const std::string unused_operation = collective == send_recv ? "sum" : "none";
  const int blocks = has_blocks(collective) ? result.ranks / result.groups : 1;
  const Bytes element = row_named(datatypes, request.library.datatype, "datatype", {}).size;
  const double time = in_microseconds(result.time);
  const int decimals = time < 100 ? 2 : static_cast<int>(time < 10'000);
  const std::string half = fmt::format("  {:7.{}f}  {:6.2f}  {:6.2f}  {:>5}", time, decimals,
                                       in_gigabytes_per_second(result.algorithm_bandwidth),
                                       in_gigabytes_per_second(result.bus_bandwidth), "N/A");
  return fmt::format("{:12.0f}  {:12.0f}  {:>8}  {:>6}  {:6}{}{}\n", result.size.value(),
                     std::floor(result.size / blocks / element), request.library.datatype,
                     adds ? request.library.operation : unused_operation, has_root(collective) ? request.root : -1,
                     half, half);
}

}  // namespace

std::string report_as_nccl_tests(const Topology& topology, const RunRequest& request, std::span<const Result> results) {
  std::string text = "# Simulated by collsim, not measured\n" + preamble(topology, results) + banner(topology, request);
  text += headings;
  Bandwidth sum;
  for (const Result& result : results) {
    text += row_of(request, result);
    sum += result.bus_bandwidth;
  }
  return text + fmt::format("# Out of bounds values : 0 OK\n# Avg bus bandwidth    : {:g} \n#\n",
                            in_gigabytes_per_second(sum) / static_cast<double>(results.size()));
}

}  // namespace collsim
