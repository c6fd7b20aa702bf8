#include "sim/analysis/graphs.h"

#include <spdlog/spdlog.h>

#include "sim/analysis/study.h"
#include "sim/libraries/nccl/model/session.h"
#include "sim/libraries/nccl/search/communicator.h"

namespace collsim {

nccl::GraphFile nccl_graphs(const Topology& topology, const LibraryOptions& options) {
  if (options.nccl_files.log) {
    throw InputError{
        {"--env NCCL_GRAPH_FILE"},
        "a log lacks the speeds and NICs that a graph file needs; NCCL_GRAPH_DUMP_FILE has NCCL write one"};
  }
  const Network network{topology};
  const RunRequest request{.library = {.name = LibraryName::ideal}};
  const Study study{network, request};
  const Order order{study.job_of(0), request.collective, {}, options};
  const nccl::Communicator communicator{network, order.job.group, nccl::environment_of(order)};
  for (const std::string& warning : communicator.warnings()) spdlog::warn("{}", warning);
  if (!communicator.has_one_kind_of_node()) spdlog::warn("the nodes differ, and these are the graphs of the first");
  return communicator.graph_file();
}

}  // namespace collsim
