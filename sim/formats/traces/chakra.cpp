#include "sim/formats/traces/chakra.h"

#include <algorithm>
#include <array>
#include <istream>
#include <map>
#include <queue>
#include <unordered_map>

#include <fmt/core.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>

#include "chakra.pb.h"
#include "sim/core/error.h"
#include "sim/core/plain_text.h"
#include "sim/formats/traces/listed_groups.h"
#include "sim/formats/traces/unpacked_file.h"

namespace collsim::traces {
namespace {

using Kind = Operation::Kind;

constexpr std::uint32_t largest_message = 1U << 28U;

enum NodeType : std::uint8_t { invalid, metadata, load, store, compute, send, receive, collective };

/// In the order of `comm_type`.
constexpr std::array collectives{Collective::all_reduce, Collective::reduce,         Collective::all_gather,
                                 Collective::gather,     Collective::scatter,        Collective::broadcast,
                                 Collective::all_to_all, Collective::reduce_scatter, Collective::reduce_scatter,
                                 Collective::barrier};

/// Each message follows its length.
class Messages {
 public:
  explicit Messages(const std::string& path) : path_{path}, file_{path} { stream_.exceptions(std::ios::badbit); }

  /// False at the end of the file.
  bool read(google::protobuf::MessageLite& message) {
    start_ = input_.ByteCount();
    google::protobuf::io::CodedInputStream coded{&input_};
    const void* next = nullptr;
    if (int available = 0; !coded.GetDirectBufferPointer(&next, &available)) return false;
    std::uint32_t length = 0;
    if (!coded.ReadVarint32(&length) || length > largest_message) refuse_foreign();
    if (!coded.ReadString(&bytes_, static_cast<int>(length)))
      refuse(fmt::format("the file ends within a message of {} bytes; it is cut short, or no Chakra trace", length));
    if (!message.ParseFromString(bytes_)) refuse_foreign();
    return true;
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError{{path_}, fmt::format("byte {}: {}", start_, cause)};
  }
  [[noreturn]] void refuse_foreign() const { refuse("this is no message of a Chakra trace, schema 0.0.4 or later"); }

 private:
  std::string path_;
  UnpackedFile file_;
  std::istream stream_{&file_};
  google::protobuf::io::IstreamInputStream input_{&stream_};
  std::int64_t start_ = 0;
  std::string bytes_;
};

const wire::Attribute& attribute(const wire::Node& node, std::string_view name) {
  const auto found = std::ranges::find(node.attributes(), name, &wire::Attribute::name);
  return found != node.attributes().end() ? *found : wire::Attribute::default_instance();
}

/// Writers differ in which kind of integer they use. Only one is set, and the others read as 0.
std::optional<std::int64_t> integer(const wire::Node& node, std::string_view name) {
  const wire::Attribute& value = attribute(node, name);
  if (value.value_case() == wire::Attribute::VALUE_NOT_SET || value.has_as_text()) return std::nullopt;
  return value.as_int64() + value.as_int32() + value.as_uint32() + value.as_sint32() + value.as_sint64() +
         value.as_fixed32() + value.as_sfixed32() + value.as_sfixed64() + (value.as_bool() ? 1 : 0) +
         static_cast<std::int64_t>(value.as_uint64() + value.as_fixed64());
}

Duration from_micros(std::uint64_t micros) { return Duration{static_cast<double>(micros) / 1e6}; }

class Reader {
 public:
  explicit Reader(const std::string& path) : messages_{path}, trace_{.path = path} {}

  RankTrace read() && {
    wire::Metadata header;
    wire::Node node;
    messages_.read(header);
    while (messages_.read(node)) add(node);
    if (nodes_.empty()) throw InputError{{trace_.path}, "the trace has no nodes"};
    put_in_order(resolve_dependencies());
    if (last_start_ > first_start_) trace_.recorded = from_micros(last_end_ - first_start_);
    for (ProcessGroup& group : trace_.groups) group.ranks = listed_.ranks[group.name];
    trace_.job_ranks = listed_.job_ranks;
    return std::move(trace_);
  }

 private:
  void add(const wire::Node& node) {
    if (node.type() < invalid || node.type() > collective) messages_.refuse_foreign();
    if (!places_.try_emplace(node.id(), nodes_.size()).second)
      messages_.refuse(fmt::format("a second node has the id {}", node.id()));
    if (node.name().find("process_group:init") != std::string::npos) listed_ = groups_listed_in(node.inputs());
    nodes_.push_back(operation_of(node));
    awaited_ids_.push_back({node.data_deps().data(), static_cast<std::size_t>(node.data_deps_size())});
    check_trace_size(nodes_.size(), awaited_ids_.items().size(), trace_.path);

    starts_.push_back(node.start_micros());
    if (node.start_micros() == 0) return;
    first_start_ = std::min(first_start_, node.start_micros());
    last_start_ = std::max(last_start_, node.start_micros());
    last_end_ = std::max(last_end_, node.start_micros() + node.duration_micros());
  }

  Operation operation_of(const wire::Node& node) {
    Operation operation{.kind = Kind::host, .id = node.id()};
    if (node.type() <= metadata) return operation;
    operation.duration = from_micros(node.duration_micros());
    if (operation.duration > longest_operation)
      messages_.refuse(fmt::format("node {} lasts {} us, which can't be", node.id(), node.duration_micros()));

    const bool is_on_cpu = integer(node, "is_cpu_op").value_or(0) != 0;
    std::optional<std::int64_t> stream = is_on_cpu ? std::nullopt : integer(node, "stream");
    if (!stream) stream = integer(node, "tid");
    if (stream) operation.stream = streams_.try_emplace({is_on_cpu, *stream}, streams_.size()).first->second;

    if (!is_on_cpu) operation.kind = node.type() < send ? Kind::computation : Kind::unsized;
    if (node.type() >= send) describe_call(node, operation);
    if (node.duration_micros() == 0 && node.type() == compute && integer(node, "num_ops") > 0)
      note("some computations give `num_ops` but no duration, and take no time");
    return operation;
  }

  /// Leaves alone what the node does not describe, such as PyTorch's call on the CPU that launches a collective.
  void describe_call(const wire::Node& node, Operation& operation) {
    const std::optional<std::int64_t> size = integer(node, "comm_size");
    operation.size = Bytes{static_cast<double>(size.value_or(0))};
    if (operation.size < Bytes{} || operation.size > largest_call)
      messages_.refuse(fmt::format("node {} has a comm_size of {}, which can't be", node.id(), *size));
    operation.group = group_of(node);
    if (node.type() == collective) return describe_collective(node, operation);

    const std::optional<std::int64_t> peer = integer(node, node.type() == send ? "comm_dst" : "comm_src");
    if (!peer || (!size && node.type() == send)) return;
    if (*peer < 0 || *peer >= most_ranks)
      messages_.refuse(fmt::format("node {} has the peer {}, which is no rank", node.id(), *peer));
    operation.kind = node.type() == send ? Kind::send : Kind::receive;
    operation.peer = static_cast<Rank>(*peer);
    operation.tag = integer(node, "comm_tag").value_or(0);
  }

  void describe_collective(const wire::Node& node, Operation& operation) {
    const std::optional<std::int64_t> type = integer(node, "comm_type");
    if (!type) return;
    if (*type < 0 || *type >= std::ssize(collectives))
      messages_.refuse(fmt::format("node {} has the unknown comm_type {}; 0 to 9 are known", node.id(), *type));
    operation.kind = Kind::collective;
    operation.collective = collectives[*type];
    // comm_size is that of the rank's input.
    operation.size_is_a_block =
        operation.collective == Collective::all_gather || operation.collective == Collective::gather;
    if (std::ranges::count(attribute(node, "involved_dim").as_flags().values(), false) > 0)
      note("`involved_dim` is ignored, as a topology has no dimensions; each collective spans its whole group");
  }

  std::int32_t group_of(const wire::Node& node) {
    const std::optional<std::int64_t> number = integer(node, "pg_name");
    const std::string name = number ? std::to_string(*number) : attribute(node, "pg_name").as_text();
    const auto [entry, is_new] = groups_.try_emplace(name, trace_.groups.size());
    if (is_new) trace_.groups.push_back({name});
    return entry->second;
  }

  void note(std::string_view text) {
    if (std::ranges::count(trace_.notes, text) == 0) trace_.notes.emplace_back(text);
  }

  /// From ids to places in the file.
  Lists<std::int32_t> resolve_dependencies() {
    Lists<std::int32_t> awaited;
    std::vector<std::int32_t> found;
    for (int node = 0; node < awaited_ids_.size(); ++node) {
      found.clear();
      for (const std::uint64_t id : awaited_ids_[node]) {
        if (const auto place = places_.find(id); place != places_.end()) found.push_back(place->second);
      }
      if (found.size() < awaited_ids_[node].size()) note("some nodes wait for ids that their file lacks, in vain");
      awaited.push_back(found);
    }
    awaited_ids_ = {};
    return awaited;
  }

  /// Each after those that it waits for, and otherwise by start time and id. Nodes in or behind a circle are left out.
  std::vector<std::int32_t> order_of_issue(const Lists<std::int32_t>& awaited) const {
    const Lists<std::int32_t> followers{nodes_.size(), [&](const auto& add) {
                                          for (int node = 0; node < awaited.size(); ++node) {
                                            for (const std::int32_t earlier : awaited[node]) add(earlier, node);
                                          }
                                        }};
    const auto is_later = [&](std::int32_t a, std::int32_t b) {
      return std::pair{starts_[a], nodes_[a].id} > std::pair{starts_[b], nodes_[b].id};
    };
    std::priority_queue<std::int32_t, std::vector<std::int32_t>, decltype(is_later)> ready{is_later};
    std::vector<std::size_t> unmet;
    for (int node = 0; node < awaited.size(); ++node) {
      if (unmet.emplace_back(awaited[node].size()) == 0) ready.push(node);
    }
    std::vector<std::int32_t> order;
    while (!ready.empty()) {
      order.push_back(ready.top());
      ready.pop();
      for (const std::int32_t follower : followers[order.back()]) {
        if (--unmet[follower] == 0) ready.push(follower);
      }
    }
    return order;
  }

  void put_in_order(const Lists<std::int32_t>& awaited) {
    std::vector<std::int32_t> order = order_of_issue(awaited);
    std::vector<std::optional<std::int32_t>> new_places(nodes_.size());
    for (std::int32_t place = 0; place < std::ssize(order); ++place) new_places[order[place]] = place;
    // A circle is reported once the ranks are joined. Streams would only add circles that the file does not have.
    for (std::int32_t node = 0; node < std::ssize(nodes_); ++node) {
      if (new_places[node]) continue;
      nodes_[node].stream.reset();
      new_places[node] = static_cast<std::int32_t>(order.size());
      order.push_back(node);
    }
    std::vector<std::int32_t> after;
    for (const std::int32_t node : order) {
      after.clear();
      for (const std::int32_t earlier : awaited[node]) after.push_back(*new_places[earlier]);
      trace_.add(nodes_[node], after);
    }
  }

  Messages messages_;
  RankTrace trace_;
  // These three are in the order of the file.
  std::vector<Operation> nodes_;
  std::vector<std::uint64_t> starts_;
  Lists<std::uint64_t> awaited_ids_;
  std::unordered_map<std::uint64_t, std::int32_t> places_;
  std::map<std::pair<bool, std::int64_t>, std::int32_t> streams_;
  std::map<std::string, std::int32_t> groups_{{"", 0}};
  ListedGroups listed_;
  std::uint64_t first_start_ = UINT64_MAX;
  std::uint64_t last_start_ = 0;
  std::uint64_t last_end_ = 0;
};

}  // namespace

bool starts_like_chakra(std::string_view head) {
  constexpr std::string_view metadata_fields = "\x0A\x12";
  constexpr std::size_t longest_length = 4;
  const auto ends_length = [](unsigned char byte) { return byte < 0x80; };
  const auto is_binary = [](unsigned char byte) { return byte < ' ' && std::isspace(byte) == 0 && byte != '\x1b'; };
  const std::size_t field = std::ranges::find_if(head, ends_length) - head.begin() + 1;
  if (field > longest_length || field >= head.size() || is_utf16(head)) return false;
  return (head.front() == 0 || metadata_fields.find(head[field]) != std::string_view::npos) &&
         std::ranges::any_of(head.substr(0, 64), is_binary);
}

RankTrace read_chakra_file(const std::string& path) { return Reader{path}.read(); }

}  // namespace collsim::traces
