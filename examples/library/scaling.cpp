// How does an all-reduce of 1 GiB slow down as a cluster grows? Usage: scaling [TOPOLOGY]
#include <iostream>
#include <string>
#include <vector>

#include "sim/analysis/run.h"
#include "sim/core/error.h"
#include "sim/formats/topologies/open.h"

using namespace collsim;

int main(int argc, char** argv) {
  try {
    for (const int nodes : {1, 2, 4}) {
      const std::vector<Setting> settings{{"nodes", std::to_string(nodes)}};
      const Topology topology = open_topology(argc > 1 ? argv[1] : "dgx-h100", settings);
      const Result result = run(topology, {.collective = Collective::all_reduce, .sizes = {1_GiB}}).front();
      std::cout << result.ranks << " ranks: " << in_microseconds(result.time) << " us by " << result.algorithm << '\n';
    }
  } catch (const InputError& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
