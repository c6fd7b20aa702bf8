// The collectives, and what nccl-tests says about each.
#pragma once

#include <array>
#include <cstdint>

#include "sim/core/names.h"

namespace collsim {

enum class Collective : std::uint8_t {
  all_reduce,
  all_gather,
  reduce_scatter,
  broadcast,
  reduce,
  all_to_all,
  gather,
  scatter,
  send_recv,
  barrier,
};

inline constexpr auto collective_names = std::to_array<Named<Collective>>({
    {"all-reduce", Collective::all_reduce},
    {"all-gather", Collective::all_gather},
    {"reduce-scatter", Collective::reduce_scatter},
    {"broadcast", Collective::broadcast},
    {"reduce", Collective::reduce},
    {"all-to-all", Collective::all_to_all},
    {"gather", Collective::gather},
    {"scatter", Collective::scatter},
    {"send-recv", Collective::send_recv},
    {"barrier", Collective::barrier},
});

bool has_root(Collective collective);
/// Whether it adds data up, and does not only move it.
bool has_sums(Collective collective);
/// Whether a rank's buffer is made of one block for each rank.
bool has_blocks(Collective collective);
/// Bus bandwidth over algorithm bandwidth, as nccl-tests defines it.
double bus_factor(Collective collective, int rank_count);

}  // namespace collsim
