#include "sim/formats/traces/profile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <istream>
#include <map>
#include <optional>
#include <sstream>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/core/plain_text.h"
#include "sim/formats/csv_rows.h"
#include "sim/formats/traces/listed_groups.h"
#include "sim/formats/traces/loose_json.h"
#include "sim/formats/traces/unpacked_file.h"

namespace collsim::traces {
namespace {

using Kind = Operation::Kind;

/// Parts of names, in lower case and with no underscores. The first that a name holds counts.
constexpr auto collectives = std::to_array<Named<Collective>>({{"allreduce", Collective::all_reduce},
                                                               {"allgather", Collective::all_gather},
                                                               {"reducescatter", Collective::reduce_scatter},
                                                               {"alltoall", Collective::all_to_all},
                                                               {"broadcast", Collective::broadcast},
                                                               {"barrier", Collective::barrier},
                                                               {"reduce", Collective::reduce},
                                                               {"gather", Collective::gather},
                                                               {"scatter", Collective::scatter},
                                                               {"send", Collective::send_recv}});

/// The same, for the bytes in an element. Types have PyTorch's names in some events, and C++'s in others.
constexpr auto element_sizes = std::to_array<Named<int>>({{"complexdouble", 16},
                                                          {"complex<double", 16},
                                                          {"complexhalf", 4},
                                                          {"complex", 8},
                                                          {"double", 8},
                                                          {"long", 8},
                                                          {"int64", 8},
                                                          {"float8", 1},
                                                          {"float4", 1},
                                                          {"int8", 1},
                                                          {"byte", 1},
                                                          {"char", 1},
                                                          {"bool", 1},
                                                          {"16", 2},
                                                          {"half", 2},
                                                          {"short", 2},
                                                          {"float", 4},
                                                          {"int", 4}});

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

template <typename Value, std::size_t Count>
std::optional<Value> first_held(const std::array<Named<Value>, Count>& table, std::string_view text) {
  std::string name = boost::to_lower_copy(std::string{text});
  std::erase(name, '_');
  const auto row = std::ranges::find_if(table, [&](const Named<Value>& part) { return holds(name, part.name); });
  return row != table.end() ? std::optional{row->value} : std::nullopt;
}

class Reader {
 public:
  explicit Reader(const std::string& path) : profile_{.trace = {.path = path}} {}

  Profile read() && {
    UnpackedFile file{profile_.trace.path};
    std::istream stream{&file};
    std::stringbuf decoded;
    if (is_utf16(file.peek())) {
      decoded.str(plain_text(file.rest()));
      stream.rdbuf(&decoded);
    }
    try {
      const Json rest = Json::parse(stream, [this](int depth, Json::parse_event_t event, const Json& value) {
        return keeps(depth, event, value);
      });
      read_job(member(rest, "distributedInfo"));
    } catch (const Json::exception& error) {
      const std::string_view message = error.what();
      refuse(fmt::format("the JSON is cut short or damaged:{}", message.substr(message.find(']') + 1, 200)));
    }
    if (events_ == 0) {
      refuse(
          "this JSON has no `traceEvents`, so it is no PyTorch profiler trace. If it is a PyTorch execution trace, "
          "convert it with Chakra first");
    }
    return std::move(profile_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const { throw InputError{{profile_.trace.path}, cause}; }

  /// Takes each event as it is parsed, and lets the parser keep little else. The oldest files are bare lists of events.
  bool keeps(int depth, Json::parse_event_t event, const Json& value) {
    using Event = Json::parse_event_t;
    if (depth == 0 && event == Event::array_start) event_depth_ = 1;
    if (depth == 1 && event == Event::key) {
      event_depth_ = text_of(value) == "traceEvents" ? 2 : -1;
      is_in_job_ = text_of(value) == "distributedInfo";
    }
    if (event != Event::object_end || depth == 0 || is_in_job_) return true;
    if (depth == event_depth_) add(value);
    return event_depth_ > 0 && depth > event_depth_;
  }

  void read_job(const Json& job) {
    RankTrace& trace = profile_.trace;
    trace.rank = count_of(member(job, "rank"));
    ListedGroups listed = groups_of(member(job, "pg_config"));
    for (ProcessGroup& group : trace.groups) {
      const std::vector<Rank>& ranks = listed.ranks[group.name];
      if (!ranks.empty() && (group.ranks.empty() || group.ranks.size() == ranks.size())) group.ranks = ranks;
      if (!group.ranks.empty())
        trace.job_ranks =
            std::max(trace.job_ranks.value_or(0), std::min(std::ranges::max(group.ranks), most_ranks) + 1);
    }
    if (const int ranks = count_of(member(job, "world_size")); ranks > 0) trace.job_ranks = ranks;
  }

  void add(const Json& json) {
    ++events_;
    if (text_of(member(json, "ph")) != "X") return;
    const std::string_view category = trimmed(text_of(member(json, "cat")));
    const std::string_view name = text_of(member(json, "name"));
    const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
      return std::ranges::any_of(names, [&](std::string_view known) { return same_name(known, category); });
    };
    if (is_one_of({"kernel", "gpu_memcpy", "memcpy", "gpu_memset", "memset"})) {
      add_on_gpu(json, name);
    } else if (is_one_of({"cuda_runtime", "runtime", "cuda_driver"})) {
      const ProfileEvent call = event_of(json);
      if (holds(name, "StreamWaitEvent") || holds(name, "Synchronize")) profile_.waits.push_back(call.correlation);
      if (holds(name, "Launch") || holds(name, "Mem")) profile_.launches.emplace_back(call.correlation, call.start);
    } else if (name == "record_param_comms") {
      ProfileEvent record = event_of(json);
      if (describe(member(json, "args"), record.operation)) profile_.records.push_back(record);
    } else if ((name.starts_with("nccl:") || name.starts_with("gloo:")) && category != "gpu_user_annotation") {
      add_annotation(json, name);
    }
    // Each may bring a pause with it.
    check_trace_size(2 * (profile_.on_gpu.size() + profile_.records.size() + profile_.annotations.size()),
                     profile_.launches.size() + profile_.waits.size(), profile_.trace.path);
  }

  double time_in(const Json& json, std::string_view key) const {
    const std::optional<double> time = number_in(member(json, key));
    if (!time) refuse(fmt::format("event {} has no number for `{}`", events_, key));
    return *time;
  }

  ProfileEvent event_of(const Json& json) {
    const Json& args = member(json, "args");
    const double start = time_in(json, "ts");
    const double micros = time_in(json, "dur");
    if (!std::isfinite(start) || !(micros >= 0 && micros <= in_microseconds(longest_operation)))
      refuse(fmt::format("event {} starts at {} and lasts {} us, which can't be", events_, start, micros));
    // Times since 1970 leave a double too few digits to add a duration to.
    if (!origin_) origin_ = start;
    return {.start = start - *origin_,
            .end = start - *origin_ + micros,
            .correlation = id_of(member(args, "correlation")),
            .external_id = std::max(id_of(member(args, "External id")), id_of(member(args, "external id"))),
            .operation = {.id = events_}};
  }

  void add_on_gpu(const Json& json, std::string_view name) {
    ProfileEvent& event = profile_.on_gpu.emplace_back(event_of(json));
    const Json& args = member(json, "args");
    const Json& stream = args.contains("stream") ? member(args, "stream") : member(json, "tid");
    event.operation.stream =
        streams_.try_emplace({name_in(member(json, "pid")), name_in(stream)}, streams_.size()).first->second;
    const bool is_nccl = holds(name, "ncclKernel") || holds(name, "ncclDevKernel") || name.starts_with("nccl") ||
                         holds(name, "rcclGenericKernel") || name.starts_with("mscclKernel");
    if (is_nccl && !describe(args, event.operation)) event.operation.kind = Kind::unsized;
  }

  Bytes size_of(double elements, int element_size) const {
    const Bytes size{elements * element_size};
    if (!(size >= Bytes{} && size <= largest_call))
      refuse(fmt::format("event {} moves {} elements, which can't be", events_, elements));
    return size;
  }

  /// False if `args` don't say what moves.
  bool describe(const Json& args, Operation& operation) {
    const std::optional<Collective> collective = first_held(collectives, text_of(member(args, "Collective name")));
    const std::optional<int> element_size = first_held(element_sizes, text_of(member(args, "dtype")));
    if (!collective || !element_size) return false;
    const double in = number_of(member(args, "In msg nelems"));
    const double out = number_of(member(args, "Out msg nelems"));
    const bool gathers = collective == Collective::all_gather || collective == Collective::gather;
    const bool scatters = collective == Collective::reduce_scatter || collective == Collective::scatter;
    operation.kind = collective == Collective::send_recv ? Kind::send : Kind::collective;
    operation.collective = *collective;
    operation.size = size_of(std::max(in, out), *element_size);
    // A rank other than the root, or a list of tensors, shows only one block.
    operation.size_is_a_block = (gathers && out <= in) || (scatters && in <= out);
    operation.group = group_of(args);
    if (const Json& peer = member(args, "Dst Rank"); operation.kind == Kind::send && number_in(peer) >= 0) {
      const std::vector<Rank>& ranks = profile_.trace.groups[operation.group].ranks;
      operation.peer = count_of(peer) < std::ssize(ranks) ? ranks[count_of(peer)] : count_of(peer);
    }
    return true;
  }

  std::int32_t group_of(const Json& args) {
    const std::string name = name_in(member(args, "Process Group Name"));
    const Json& list = member(args, "Process Group Ranks");
    const int size = count_of(member(args, "Group size"));
    const Rank first = count_of(member(args, "Global rank start"));
    const int stride = std::max(count_of(member(args, "Global rank stride")), 1);
    std::vector<ProcessGroup>& groups = profile_.trace.groups;
    const auto [entry, is_new] =
        groups_.try_emplace(fmt::format("{} {} {} {} {}", name, list_text(list), size, first, stride), groups.size());
    if (is_new) groups.push_back({name, ranks_of(list, size, first, stride)});
    return entry->second;
  }

  void add_annotation(const Json& json, std::string_view name) {
    const Json& args = member(json, "args");
    const Json& shape = first_of(member(args, "Input Dims"));
    const std::optional<Collective> collective = first_held(collectives, name);
    const std::optional<int> element_size = first_held(element_sizes, text_of(first_of(member(args, "Input type"))));
    if (!collective || collective == Collective::send_recv || !element_size || !shape.is_array()) return;
    double elements = 1;
    for (const Json& extent : shape) elements *= number_of(extent);
    Operation& operation = profile_.annotations.emplace_back(event_of(json)).operation;
    operation.kind = Kind::collective;
    operation.collective = *collective;
    operation.size = size_of(elements, *element_size);
    operation.size_is_a_block = collective == Collective::all_gather || collective == Collective::gather;
  }

  Profile profile_;
  int event_depth_ = -1;
  bool is_in_job_ = false;
  std::uint64_t events_ = 0;
  std::optional<double> origin_;
  std::map<std::pair<std::string, std::string>, std::int32_t> streams_;
  std::map<std::string, std::int32_t> groups_;
};

}  // namespace

bool starts_like_json(std::string_view head) {
  std::string start = plain_text(std::string{head.substr(0, 256)});
  std::erase_if(start, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return start.starts_with("{\"") || start.starts_with("[{");
}

Profile read_profile(const std::string& path) { return Reader{path}.read(); }

}  // namespace collsim::traces
