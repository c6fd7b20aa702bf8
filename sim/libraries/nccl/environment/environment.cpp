#include "sim/libraries/nccl/environment/environment.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/libraries/assignment.h"

namespace collsim::nccl {
namespace {

/// What follows the `=`.
struct Value {
  std::string text;
  Location where;

  /// NCCL reads with strtoll in base 0: to it, 0x10 is 16, 010 is 8, and so is 8M. The last is surely not meant.
  int integer(int least, int most, std::string_view what = "the value") const {
    char* rest = nullptr;
    const std::int64_t to_nccl = std::strtoll(text.c_str(), &rest, 0);
    const bool is_read_whole = !text.empty() && *rest == '\0';
    if (parse_integer(is_read_whole ? std::to_string(to_nccl) : text, least, most, what, where) != to_nccl)
      throw InputError{where, fmt::format("NCCL would read '{}' as {}; write plain digits", text, to_nccl)};
    return static_cast<int>(to_nccl);
  }
  bool flag() const { return integer(0, 1) == 1; }
  int channels() const { return integer(1, 1024); }
  Bytes bytes(int least) const { return 1_B * integer(least, 1 << 30, "the number of bytes"); }
  Bytes buffer() const { return bytes(16384); }
  Bytes chunk() const { return bytes(2048); }

  /// NCCL lowers a larger count to its own limit.
  int blocks(int least = 1) const { return std::min(integer(least, 1024), Version{}.most_channels()); }

  PathType level(std::vector<std::string>& warnings) const {
    if (text.find_first_not_of("0123456789") != std::string::npos) {
      const auto& [name, type] = row_named(path_type_names, text, "path type", where);
      if (name != text)
        warnings.push_back(fmt::format("the level '{}' is taken for {}, but NCCL itself needs capitals", text, name));
      return type;
    }
    constexpr std::array numbered{PathType::loc, PathType::pix, PathType::pxb, PathType::phb, PathType::sys};
    return numbered[std::min(integer(0, 1000), 4)];
  }
};

struct Variable {
  std::string_view name;
  void (*read)(const Value&, Environment&);
  int since = 0;  ///< The release that brought it, where that is known.
};

using V = const Value&;
using E = Environment&;

constexpr auto variables = std::to_array<Variable>({
    {"NCCL_ALGO", [](V v, E e) { e.algo = parse_algorithms(v.text, e.version, v.where); }},
    {"NCCL_PROTO", [](V v, E e) { e.proto = parse_protocols(v.text, e.version, v.where); }},
    {"NCCL_MIN_NCHANNELS", [](V v, E e) { e.min_nchannels = v.integer(0, 1024); }},
    {"NCCL_MAX_NCHANNELS", [](V v, E e) { e.max_nchannels = v.channels(); }},
    // These old names give way to the new ones.
    {"NCCL_MIN_NRINGS", [](V v, E e) { e.min_nchannels = e.min_nchannels.value_or(v.integer(0, 1024)); }},
    {"NCCL_MAX_NRINGS", [](V v, E e) { e.max_nchannels = e.max_nchannels.value_or(v.channels()); }},
    {"NCCL_MIN_CTAS", [](V v, E e) { e.min_ctas = std::max(1, v.blocks(0)); }, 17},
    {"NCCL_MAX_CTAS", [](V v, E e) { e.max_ctas = v.blocks(); }, 17},
    {"NCCL_NVLS_NCHANNELS", [](V v, E e) { e.nvls_nchannels = v.blocks(); }, 17},
    {"NCCL_MIN_P2P_NCHANNELS", [](V v, E e) { e.min_p2p_nchannels = v.blocks(); }},
    {"NCCL_MAX_P2P_NCHANNELS", [](V v, E e) { e.max_p2p_nchannels = v.blocks(); }},
    {"NCCL_NCHANNELS_PER_NET_PEER", [](V v, E e) { e.nchannels_per_net_peer = v.blocks(); }},
    {"NCCL_BUFFSIZE", [](V v, E e) { e.buffsize = v.buffer(); }},
    {"NCCL_LL_BUFFSIZE", [](V v, E e) { e.ll_buffsize = v.buffer(); }},
    {"NCCL_LL128_BUFFSIZE", [](V v, E e) { e.ll128_buffsize = v.buffer(); }},
    {"NCCL_P2P_NET_CHUNKSIZE", [](V v, E e) { e.p2p_net_chunksize = v.chunk(); }},
    {"NCCL_P2P_PCI_CHUNKSIZE", [](V v, E e) { e.p2p_pci_chunksize = v.chunk(); }},
    {"NCCL_P2P_NVL_CHUNKSIZE", [](V v, E e) { e.p2p_nvl_chunksize = v.chunk(); }},
    {"NCCL_NVLS_ENABLE", [](V v, E e) { e.nvls_enable = v.integer(0, 2) > 0; }, 17},
    {"NCCL_MNNVL_ENABLE", [](V v, E e) { e.mnnvl_enable = v.integer(0, 2) > 0; }},
    {"NCCL_COLLNET_ENABLE", [](V v, E e) { e.collnet_enable = v.flag(); }},
    {"NCCL_COLLNET_NODE_THRESHOLD", [](V v, E e) { e.collnet_node_threshold = v.integer(0, 1 << 20); }},
    {"NCCL_P2P_DISABLE", [](V v, E e) { e.p2p_disable = v.flag(); }},
    {"NCCL_P2P_LEVEL", [](V v, E e) { e.p2p_level = v.level(e.warnings); }},
    {"NCCL_SHM_DISABLE", [](V v, E e) { e.shm_disable = v.flag(); }},
    {"NCCL_NET", [](V v, E e) { e.net_is_socket = same_name(v.text, "Socket"); }},
    {"NCCL_IB_DISABLE", [](V v, E e) { e.ib_disable = v.flag(); }},
    {"NCCL_IB_HCA", [](V v, E e) { e.ib_hca = parse_nic_filter(v.text, v.where); }},
    {"NCCL_NET_GDR_LEVEL", [](V v, E e) { e.net_gdr_level = v.level(e.warnings); }},
    {"NCCL_NET_GDR_READ", [](V v, E e) { e.net_gdr_read = v.flag(); }},
    {"NCCL_PXN_DISABLE", [](V v, E e) { e.pxn_disable = v.flag(); }},
    {"NCCL_P2P_PXN_LEVEL", [](V v, E e) { e.p2p_pxn_level = static_cast<PxnLevel>(v.integer(0, 2)); }},
    {"NCCL_CROSS_NIC", [](V v, E e) { e.cross_nic = static_cast<CrossNic>(v.integer(0, 2)); }},
    {"NCCL_IB_QPS_PER_CONNECTION", [](V v, E e) { e.ib_qps_per_connection = v.integer(1, 128); }},
    {"NCCL_IB_ADAPTIVE_ROUTING", [](V v, E e) { e.ib_adaptive_routing = v.flag(); }},
    {"NCCL_SOCKET_NTHREADS", [](V v, E e) { e.socket_nthreads = std::min(v.integer(1, 1024), 16); }},
    {"NCCL_NSOCKS_PERTHREAD", [](V v, E e) { e.nsocks_perthread = v.integer(1, 1024); }},
    // These are checked, and change no time.
    {"NCCL_IB_SPLIT_DATA_ON_QPS", [](V v, E /*e*/) { v.flag(); }},
    {"NCCL_IB_AR_THRESHOLD", [](V v, E /*e*/) { v.bytes(0); }},
});

/// Names that blog posts give, and what to use instead.
constexpr auto made_up = std::to_array<Named<std::string_view>>({
    {"NCCL_NCHANNELS",
     "NCCL_MIN_NCHANNELS and NCCL_MAX_NCHANNELS, or NCCL_MIN_CTAS and NCCL_MAX_CTAS, bound the channels"},
    {"NCCL_DAS_SELECT_THRESHOLD_MS", "it chooses its algorithm by a fixed formula, which NCCL_ALGO overrides"},
});

/// Job scripts set the variables of CUDA and of the network's drivers beside NCCL's own, so those get only a warning.
constexpr auto known_prefixes =
    std::to_array<std::string_view>({"NCCL_", "HCCL_", "CUDA_", "FI_", "OFI_", "SHARP_", "UCX_"});

/// For these, -2 is NCCL's own mark for the default.
constexpr auto default_at_minus_two =
    std::to_array<std::string_view>({"NCCL_MIN_NCHANNELS", "NCCL_MAX_NCHANNELS", "NCCL_MIN_NRINGS", "NCCL_MAX_NRINGS",
                                     "NCCL_BUFFSIZE", "NCCL_LL_BUFFSIZE", "NCCL_LL128_BUFFSIZE", "NCCL_NET_GDR_READ",
                                     "NCCL_IB_ADAPTIVE_ROUTING", "NCCL_SOCKET_NTHREADS", "NCCL_NSOCKS_PERTHREAD"});

bool leaves_default(const Assignment& assignment) {
  return assignment.value.empty() ||
         (assignment.value == "-2" && std::ranges::count(default_at_minus_two, assignment.name) > 0);
}

void assign(const Assignment& assignment, Environment& environment) {
  const std::string& name = assignment.name;
  const Location& where = assignment.where;
  const Value value{assignment.value, where};

  if (const auto* myth = std::ranges::find(made_up, name, &Named<std::string_view>::name); myth != made_up.end()) {
    throw InputError{where, fmt::format("NCCL has no variable {}, whatever blog posts say; {}", name, myth->value)};
  }
  if (std::ranges::none_of(known_prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); })) {
    throw InputError{where, fmt::format("'{}' is no variable of NCCL's, whose names start with NCCL_", name)};
  }
  const auto* variable = std::ranges::find(variables, name, &Variable::name);
  if (name == "NCCL_TOPO_FILE") {
    environment.warnings.push_back(
        fmt::format("NCCL_TOPO_FILE is ignored: give that file as TOPOLOGY, as in `collsim run {}`", value.text));
  } else if (variable == variables.end()) {
    environment.warnings.push_back(fmt::format("{} is ignored: the model of NCCL does not go by it", name));
  } else if (environment.version.minor < variable->since) {
    environment.warnings.push_back(fmt::format("{} is ignored: it came with NCCL 2.{}", name, variable->since));
  } else if (!leaves_default(assignment)) {
    variable->read(value, environment);
  }
}

/// As NCCL does.
void settle_conflicts(Environment& environment) {
  constexpr int most_streams = 64;
  if (environment.socket_streams() > most_streams) {
    const int sockets = most_streams / environment.socket_nthreads.value_or(1);
    environment.nsocks_perthread = sockets;
    environment.warnings.push_back(fmt::format(
        "NCCL_NSOCKS_PERTHREAD is lowered to {}, as a connection has at most {} sockets", sockets, most_streams));
  }
  if (environment.min_ctas && environment.max_ctas && environment.min_ctas > environment.max_ctas) {
    environment.min_ctas = environment.max_ctas;
    environment.warnings.emplace_back("NCCL_MIN_CTAS is lowered to NCCL_MAX_CTAS");
  }
}

}  // namespace

Environment parse_environment(std::span<const std::string> assignments, Version version) {
  Environment environment{.version = version};
  if (version.minor > Version::newest) {
    environment.warnings.push_back(fmt::format("NCCL {} is modelled as {}, the newest that the model knows",
                                               to_string(version), to_string(Version{})));
  }
  std::vector<Assignment> latest;
  for (const std::string& text : assignments) {
    Assignment assignment = parse_assignment(text, "NCCL_ALGO=Ring");
    std::erase_if(latest, [&](const Assignment& earlier) { return earlier.name == assignment.name; });
    latest.push_back(std::move(assignment));
  }
  for (const Assignment& assignment : latest) assign(assignment, environment);
  settle_conflicts(environment);
  return environment;
}

}  // namespace collsim::nccl
