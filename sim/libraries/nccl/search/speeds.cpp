#include "sim/libraries/nccl/search/speeds.h"

#include <array>

namespace collsim::nccl {
namespace {

constexpr auto older_in_one_node = std::to_array<Speed>(
    {40'000, 30'000, 20'000, 18'000, 15'000, 12'000, 10'000, 9'000, 7'000, 6'000, 5'000, 4'000, 3'000});
constexpr auto older_across_nodes =
    std::to_array<Speed>({48'000, 30'000, 28'000, 24'000, 20'000, 18'000, 15'000, 12'000, 10'000, 9'000, 7'000, 6'000,
                          5'000, 4'000, 3'000, 2'400, 1'200, 240, 120});
constexpr auto hopper_in_one_node =
    std::to_array<Speed>({60'000, 50'000, 40'000, 30'000, 24'000, 20'000, 15'000, 12'000, 11'000, 6'000, 3'000});
constexpr auto hopper_across_nodes =
    std::to_array<Speed>({48'000, 45'000, 42'000, 40'000, 30'000, 24'000, 22'000, 20'000, 17'500, 15'000, 12'000, 6'000,
                          3'000, 2'400, 1'200, 240, 120});
constexpr auto blackwell_in_one_node = std::to_array<Speed>(
    {90'000, 80'000, 70'000, 60'000, 50'000, 45'000, 40'000, 30'000, 24'000, 20'000, 19'000, 18'000});
constexpr auto blackwell_across_nodes =
    std::to_array<Speed>({96'000, 86'000, 80'000, 48'000, 45'100, 42'000, 40'000, 30'000, 24'000, 22'000,
                          20'000, 17'500, 15'000, 12'000, 6'000,  3'000,  2'400,  1'200,  240,    120});

}  // namespace

std::span<const Speed> speeds_to_try(int compute_capability, bool uses_network) {
  using List = std::span<const Speed>;
  if (compute_capability >= 100) return uses_network ? List{blackwell_across_nodes} : List{blackwell_in_one_node};
  if (compute_capability >= 90) return uses_network ? List{hopper_across_nodes} : List{hopper_in_one_node};
  return uses_network ? List{older_across_nodes} : List{older_in_one_node};
}

}  // namespace collsim::nccl
