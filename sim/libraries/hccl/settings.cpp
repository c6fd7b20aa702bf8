#include "sim/libraries/hccl/settings.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <boost/algorithm/string.hpp>
#include <fmt/core.h>

#include "sim/core/names.h"
#include "sim/core/quantity_text.h"
#include "sim/libraries/assignment.h"

namespace collsim::hccl {
namespace {

struct Level1 {
  std::string_view name;
  std::optional<Algorithm> value;
  bool is_modelled = true;
};

constexpr auto level1_algorithms = std::to_array<Level1>({
    {"ring", Algorithm::ring},
    {"H-D_R", Algorithm::rhd},
    {"NHR", Algorithm::nhr},
    {"NHR_V1", Algorithm::nhr, false},
    {"NB", Algorithm::nb},
    {"AHC", Algorithm::nhr, false},
    {"pipeline", Algorithm::pipeline},
    {"pairwise", Algorithm::pairwise},
    {"NA", std::nullopt},
});

constexpr auto levels = std::to_array<Named<int>>({{"level0", 0}, {"level1", 1}, {"level2", 2}});

constexpr auto collectives = std::to_array<Named<Collective>>({
    {"allreduce", Collective::all_reduce},
    {"allgather", Collective::all_gather},
    {"reducescatter", Collective::reduce_scatter},
    {"broadcast", Collective::broadcast},
    {"reduce", Collective::reduce},
    {"scatter", Collective::scatter},
    {"alltoall", Collective::all_to_all},
});

constexpr auto determinism = std::to_array<Named<bool>>({{"false", false}, {"true", true}, {"strict", true}});
constexpr auto expansion_modes =
    std::to_array<Named<bool>>({{"HOST", false}, {"HOST_TS", false}, {"AI_CPU", false}, {"AIV", true}});

/// Empty ones are left out.
std::vector<std::string> pieces_of(const std::string& text, const char* separator) {
  std::vector<std::string> pieces;
  boost::split(pieces, text, boost::is_any_of(separator));
  std::erase_if(pieces, [](const std::string& piece) { return unpadded(piece).empty(); });
  return pieces;
}

/// What comes before the first separator, and after it.
std::optional<std::pair<std::string, std::string>> halves_of(const std::string& text, char separator) {
  const std::size_t place = text.find(separator);
  if (place == std::string::npos) return std::nullopt;
  return std::pair{unpadded(text.substr(0, place)), unpadded(text.substr(place + 1))};
}

class Reader {
 public:
  Reader(Location where, Settings& settings) : where_{std::move(where)}, settings_{settings} {}

  void read(const std::string& name, const std::string& value) {
    if (name == "HCCL_ALGO") {
      read_algorithms(value);
    } else if (name == "HCCL_BUFFSIZE") {
      settings_.buffer = 1_MiB * integer(value, 1, 1 << 20, "the size in MB");
    } else if (name == "HCCL_DETERMINISTIC") {
      settings_.is_deterministic = row_named(determinism, value, "value", where_).value;
    } else if (name == "HCCL_OP_EXPANSION_MODE") {
      read_expansion_mode(value);
    } else if (name == "HCCL_RDMA_QPS_PER_CONNECTION") {
      settings_.queue_pairs = integer(value, 1, 32, "the number of queue pairs");
    } else if (name == "HCCL_MULTI_QP_THRESHOLD") {
      settings_.least_for_a_queue_pair = 1_KiB * integer(value, 1, 1 << 20, "the size in KB");
    } else if (name.starts_with("HCCL_") || name.starts_with("ASCEND_") || name.starts_with("NCCL_")) {
      warn(fmt::format("{} is ignored: the model of HCCL does not go by it", name));
    } else {
      refuse(fmt::format("'{}' is no variable of HCCL's, whose names start with HCCL_", name));
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const { throw InputError{where_, cause}; }
  void warn(std::string warning) { settings_.warnings.push_back(std::move(warning)); }

  int integer(const std::string& text, int least, int most, std::string_view what) const {
    return static_cast<int>(parse_integer(text, least, most, what, where_));
  }

  void read_expansion_mode(const std::string& value) {
    const auto& mode = row_named(expansion_modes, value, "mode", where_);
    settings_.uses_vector_cores = mode.value;
    if (!mode.value && mode.name != "HOST")
      warn(fmt::format("HCCL_OP_EXPANSION_MODE={} is modelled as HOST", mode.name));
  }

  void read_algorithms(const std::string& value) {
    settings_.algorithm.reset();
    settings_.algorithm_by_collective.clear();
    for (const std::string& entry : pieces_of(value, "/")) {
      if (const auto halves = halves_of(entry, '=')) {
        const Collective collective = row_named(collectives, halves->first, "collective", where_).value;
        settings_.algorithm_by_collective[collective] = read_levels(halves->second);
      } else {
        settings_.algorithm = read_levels(entry);
      }
    }
  }

  /// Gives that of level 1.
  std::optional<Algorithm> read_levels(const std::string& text) {
    std::optional<Algorithm> algorithm;
    for (const std::string& entry : pieces_of(text, ";")) {
      const auto halves = halves_of(entry, ':');
      if (!halves) refuse("write each level as LEVEL:ALGORITHM, such as 'HCCL_ALGO=level0:NA;level1:ring'");
      const int level = row_named(levels, halves->first, "level", where_).value;
      if (level == 1) {
        const Level1& named = row_named(level1_algorithms, halves->second, "algorithm", where_);
        if (!named.is_modelled) warn(fmt::format("HCCL_ALGO's {} is modelled as NHR", named.name));
        algorithm = named.value;
      } else if (level == 2) {
        warn("HCCL_ALGO's level2 is ignored: the model of HCCL has no level above the nodes");
      } else if (!same_name(halves->second, "NA")) {
        refuse("level0 takes only NA, as HCCL chooses from the hardware inside a node");
      }
    }
    return algorithm;
  }

  Location where_;
  Settings& settings_;
};

}  // namespace

std::optional<Algorithm> Settings::algorithm_for(Collective collective) const {
  const auto own = algorithm_by_collective.find(collective);
  return own != algorithm_by_collective.end() ? own->second : algorithm;
}

Settings parse_settings(std::span<const std::string> assignments) {
  Settings settings;
  for (const std::string& text : assignments) {
    const auto [name, value, where] = parse_assignment(text, "HCCL_BUFFSIZE=400");
    Reader{where, settings}.read(name, value);
  }
  return settings;
}

}  // namespace collsim::hccl
