#include "sim/formats/logs/remarks.h"

#include <algorithm>
#include <array>
#include <string>

#include <fmt/format.h>

#include "sim/core/names.h"
#include "sim/formats/text.h"
#include "sim/formats/topologies/node/gpu_models.h"

namespace collsim::logs {
namespace {

using importing::number_in;
using importing::words_of;

constexpr auto programs = std::to_array<Named<Collective>>({{"all_reduce", Collective::all_reduce},
                                                            {"all_gather", Collective::all_gather},
                                                            {"reduce_scatter", Collective::reduce_scatter},
                                                            {"broadcast", Collective::broadcast},
                                                            {"reduce", Collective::reduce},
                                                            {"alltoall", Collective::all_to_all},
                                                            {"gather", Collective::gather},
                                                            {"scatter", Collective::scatter},
                                                            {"sendrecv", Collective::send_recv}});

constexpr auto signs = std::to_array<Named<Sign>>({{"Using network Socket", Sign::sockets},
                                                   {"via NET/Socket", Sign::sockets},
                                                   {"via NET/IB", Sign::rdma},
                                                   {"/GDRDMA", Sign::gpu_direct},
                                                   {"via SHM", Sign::host_memory},
                                                   {"via direct shared memory", Sign::host_memory},
                                                   {"NVLS multicast support is not available", Sign::no_nvls}});

/// The words after the first that is `key`, which may touch the line's `#`.
Words after(std::string_view key, Words words) {
  const auto found = std::ranges::find_if(
      words, [&](std::string_view word) { return same_name(word.substr(word.rfind('#') + 1), key); });
  return found == words.end() ? Words{} : Words{found + 1, words.end()};
}

std::optional<int> number_after(std::string_view key, Words words) {
  const Words rest = after(key, words);
  return rest.empty() ? std::nullopt : number_in(rest.front());
}

std::optional<int> count_after(std::string_view key, Words words) {
  const std::optional<int> count = number_after(key, words);
  return count > 0 ? count : std::nullopt;
}

void set_variable(std::string_view name, std::string_view value, LoggedRun& run) {
  const std::string start = std::string{name} + "=";
  std::erase_if(run.environment, [&](const std::string& earlier) { return earlier.starts_with(start); });
  run.environment.push_back(start + std::string{value});
}

/// `Rank 3 Group 0 Pid 71 on host device 3 [0x00] NVIDIA A100-SXM4-80GB`
void read_gpu(Words words, LoggedRun& run) {
  const std::optional<int> rank = number_after("Rank", words);
  const Words place = after("on", after("Pid", words));
  const std::optional<int> device = place.size() < 3 ? std::nullopt : number_after("device", place.subspan(1));
  if (!rank || !device) return;
  const Words model = place.subspan(std::min<std::size_t>(4, place.size()));
  LoggedGpu gpu{*rank, number_after("Group", words).value_or(0), std::string{place.front()}, *device,
                fmt::to_string(fmt::join(model, " "))};
  for (const std::string_view word : words_of(gpu.model, " -")) {
    const importing::GpuModel* known = importing::find_gpu_model(word);
    if (known != nullptr && known->compute_capability > 0) gpu.compute_capability = known->compute_capability;
  }
  run.gpus.push_back(std::move(gpu));
}

void read_version(Words words, LoggedRun& run) {
  const Words rest = after("NCCL", words);
  if (rest.size() > 1 && same_name(rest[0], "version")) run.version = rest[1].substr(0, rest[1].find('+'));
  for (const std::string_view word : words) {
    // As NCCL_VERSION: 2804 is 2.8.4, and 22902 is 2.29.2.
    const std::optional<int> code = importing::number_after("nccl-library=", word);
    if (!code) continue;
    const int major = *code < 10'000 ? 1000 : 10'000;
    run.version = fmt::format("{}.{}.{}", *code / major, *code % major / 100, *code % 100);
  }
}

void read_assignments(Words words, LoggedRun& run) {
  for (const std::string_view word : words) {
    const std::size_t equals = word.find('=');
    if (equals != std::string_view::npos && (word.starts_with("NCCL_") || word.starts_with("HCCL_")))
      set_variable(word.substr(0, equals), word.substr(equals + 1), run);
  }
}

/// `mpirun -n 16 all_reduce_test -p 8`. The program has a `-n` of its own, for its iterations.
void read_hccl_command(Words words, LoggedRun& run) {
  const auto program = std::ranges::find_if(words, [](std::string_view word) { return word.ends_with("_test"); });
  if (program == words.end()) return;
  const Words launcher{words.begin(), program};
  const std::optional<int> ranks =
      count_after("-np", launcher) ? count_after("-np", launcher) : count_after("-n", launcher);
  if (!ranks) return;
  run.ranks = ranks;
  if (const std::optional<int> per_node = count_after("-p", {program, words.end()}))
    run.nodes = (*ranks - 1) / *per_node + 1;
}

}  // namespace

std::optional<Collective> collective_of_program(Words words) {
  for (const std::string_view path : words) {
    const std::string_view file = path.substr(path.rfind('/') + 1);
    for (const auto& [name, collective] : programs) {
      if (!same_name(file.substr(0, name.size()), name)) continue;
      const std::string_view rest = file.substr(name.size());
      if (same_name(rest, "_perf") || same_name(rest, "_perf_mpi") || same_name(rest, "_test")) return collective;
    }
  }
  return std::nullopt;
}

void read_remark(Words words, LoggedRun& run) {
  if (const std::optional<int> threads = count_after("nThread", words)) {
    run.threads = threads;
    run.gpus_per_thread = count_after("nGpus", words);
    run.uses_graphs = count_after("graph:", words).has_value();
  }
  read_gpu(words, run);
  read_version(words, run);
  read_assignments(words, run);
  read_hccl_command(words, run);
}

void read_debug_text(std::string_view text, LoggedRun& run) {
  for (const auto& [phrase, sign] : signs) {
    if (text.find(phrase) != std::string_view::npos) run.signs.insert(sign);
  }
  const std::vector<std::string_view> words = words_of(text);
  if (words.empty()) return;
  read_version(words, run);
  // `NCCL_BUFFSIZE set by environment to 8388608.`
  const Words value = after("to", after("set", words));
  if (words.front().starts_with("NCCL_") && !value.empty())
    set_variable(words.front(), value.front().substr(0, value.front().find_last_not_of('.') + 1), run);
  if (const std::optional<int> nodes = count_after("nNodes", words)) {
    run.ranks = count_after("nRanks", words);
    // To NCCL, a rack in one NVLink domain is one node.
    if (nodes > 1) run.nodes = nodes;
  } else if (text.find("Init COMPLETE") != std::string_view::npos) {
    run.ranks = count_after("nranks", words);
  }
}

}  // namespace collsim::logs
